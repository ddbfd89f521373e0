import { type Asking, makeQuestion } from '../question.ts';
import type { Layout } from '../text/layout.ts';

/** An editor's question in its status row, with "Y Yes" and "N No" in the two rows of help below. */
export function readKeyedQuestion({ rows, height }: Layout): Asking | undefined {
  const [asked, yes, no] = rows.slice(height - 3);
  if (!asked || !/^ Y \S/.test(yes?.text ?? '') || !/^ N \S/.test(no?.text ?? '')) return undefined;
  const question = makeQuestion({
    type: 'confirm',
    prompt: asked.text.trim(),
    form: 'dialog',
    rows: { top: asked.y, bottom: height - 1 },
    entry: { kind: 'line', replies: ['y', 'n'], enter: false },
  });
  return { question };
}
