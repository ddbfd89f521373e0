import type { Step } from '../src/replies/plans/step.ts';

/** Each step's keystrokes on a line: `<Enter>` is a key, `«…»` a paste, the rest is typed, and `…` repeats. */
export function keysOf(steps: readonly Step[]): string[] {
  return steps.map(({ keystrokes, until }) =>
    keystrokes
      .map((stroke) => {
        if ('key' in stroke) return `<${stroke.key}>`;
        return 'paste' in stroke ? `«${stroke.paste}»` : stroke.text;
      })
      .join('')
      .concat(until ? '…' : ''),
  );
}
