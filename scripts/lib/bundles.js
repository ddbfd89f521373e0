import { build } from 'vite';
import { yamlModules, zodInEnglish } from '../../server/vite-plugins.js';
import { fromRoot, manifest } from './project.js';

const license = { fileName: 'licenses.md' };

const commonJsFolder = {
  name: 'commonjs-folder',
  generateBundle() {
    this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
  },
};

/** `asciiOnly` must leave a raw template alone, where an escape would change the text. A substitution does not. */
const asciiRawTemplates = {
  name: 'ascii-raw-templates',
  generateBundle(_options, bundle) {
    const escaped = (text) =>
      text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const narrowed = (template) =>
      template.replace(/(?<!\\)\P{ASCII}+/gu, (wide) => `\${"${escaped(wide)}"}`);
    for (const chunk of Object.values(bundle))
      if (chunk.type === 'chunk') chunk.code = chunk.code.replace(/String\.raw`[^`]*`/g, narrowed);
  },
};

/** `beckon` for a workspace, as one file that the relay copies in. */
function withWorkspaceCommand(outDir) {
  const bundle = {
    configFile: false,
    root: fromRoot('server'),
    logLevel: 'warn',
    plugins: [zodInEnglish],
    ssr: { noExternal: true },
    build: {
      ssr: fromRoot('server/src/workspaces/inside/main.ts'),
      target: 'node20',
      outDir,
      emptyOutDir: false,
      minify: true,
      rolldownOptions: {
        output: {
          format: 'cjs',
          codeSplitting: false,
          entryFileNames: 'inside.js',
          postBanner: '#!/usr/bin/env node',
        },
      },
    },
  };
  return {
    name: 'workspace-command',
    async writeBundle() {
      await build(bundle);
    },
  };
}

/** The command and the relay. Only the root's dependencies, the native modules, stay outside. */
export function serverBundle(outDir) {
  return {
    configFile: false,
    root: fromRoot('server'),
    logLevel: 'warn',
    plugins: [yamlModules, zodInEnglish, asciiRawTemplates, commonJsFolder, withWorkspaceCommand(outDir)],
    resolve: {
      alias: [
        {
          find: /^(node-fetch|abort-controller)$/,
          replacement: fromRoot('server/src/chats/telegram/built-ins.ts'),
        },
      ],
    },
    ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
    build: {
      ssr: true,
      target: 'node20',
      outDir,
      emptyOutDir: true,
      license,
      rolldownOptions: {
        input: {
          main: fromRoot('server/src/main.ts'),
          'shim-run': fromRoot('server/src/shim/main.ts'),
          'demo-actor': fromRoot('server/src/demo/actors/main.ts'),
        },
        output: {
          // Node 20 can cache the compiled code of CommonJS alone.
          format: 'cjs',
          strict: true,
          dynamicImportInCjs: false,
          entryFileNames: '[name].js',
          chunkFileNames: '[name]-[hash].js',
          comments: { legal: true, annotation: false, jsdoc: false },
          // One wide character doubles a file in memory, and slows its parsing. Lines and names stay, for stack traces.
          minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
        },
      },
    },
  };
}

export function pwaBundle(outDir) {
  return {
    configFile: fromRoot('pwa/vite.config.ts'),
    root: fromRoot('pwa'),
    logLevel: 'warn',
    build: { outDir, emptyOutDir: true, license },
  };
}
