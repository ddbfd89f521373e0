import { type Asking, makeQuestion } from '../question.ts';
import { findLitList, readButtons } from '../shapes/lit-choices.ts';
import { withSoftTicks } from '../shapes/soft-ticks.ts';
import { isBlank, type Layout } from '../text/layout.ts';
import { isKeyHint } from '../text/wording.ts';
import { findHeader } from './header.ts';

const SETTLE_MS = 100;
const MOST_ROWS = 30;

/** A list or a row of buttons with no frame and no pointer, at the end of the output and under its question. */
export function readLitChoices(layout: Layout): Asking | undefined {
  const end = layout.rows.findLastIndex((row) => !isBlank(row) && !isKeyHint(row.text));
  const last = layout.rows[end];
  if (!last || last.depth > 0) return undefined;
  const start = layout.rows.findLastIndex((row) => row.y < end && isBlank(row)) + 1;
  const paragraph = layout.rows.slice(Math.max(start, end - MOST_ROWS), end + 1);
  const asked = paragraph.findLastIndex((row) => /[?:？：]$|^\? /.test(row.text));
  const choices = readButtons(last) ?? findLitList(layout, paragraph.slice(Math.max(asked, 0)));
  if (!choices || choices.options.length < 2 || choices.rows.bottom < end) return undefined;

  const header = findHeader(layout, choices.rows.top);
  const title = layout.rows.findLast((row) => row.y < choices.rows.top && !isBlank(row));
  const hasHint = end < layout.rows.length - 1;
  const prompt = header?.prompt ?? title?.text.trim() ?? '';
  if (!title || choices.rows.top - title.y > 2 || !(header || hasHint || /[?:？：]$/.test(prompt)))
    return undefined;

  const rows = layout.rows.slice(choices.rows.top, end + 1);
  const question = makeQuestion({
    type: 'choice',
    prompt,
    ...(choices.horizontal ? { options: choices.options } : withSoftTicks(choices.options, rows)),
    form: 'dialog',
    rows: { top: header?.top ?? title.y, bottom: end },
    settleMs: SETTLE_MS,
    entry: { kind: 'list', focus: choices.focus, digits: [], horizontal: choices.horizontal },
  });
  return { question };
}
