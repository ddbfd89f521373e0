import type { Plugin } from 'vite';

const STYLE_LITERAL = /\bcss`[^`]*`/g;

/** A minifier leaves Lit's `css` literals alone. This takes out their comments and spare white space. */
export function squeezeStyles(): Plugin {
  return {
    name: 'squeeze-styles',
    apply: 'build',
    transform: {
      filter: { id: { include: /\.ts$/, exclude: /node_modules/ }, code: 'css`' },
      handler: (code) => ({ code: code.replace(STYLE_LITERAL, squeeze), map: null }),
    },
  };
}

function squeeze(literal: string): string {
  return literal
    .replace(/\/\*[\s\S]*?\*\//g, '')
    .replace(/\s*\n\s*/g, ' ')
    .replace(/;? \} ?/g, '}')
    .replace(/ \{ /g, '{')
    .replace(/([;:,]) /g, '$1');
}
