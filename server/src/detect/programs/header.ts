import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { styleAt, typedText } from '../text/styles.ts';
import { mustHaveWrapped, unwrap } from '../text/wrapping.ts';

/** The `? Question` or `◆ Question` with which prompt libraries open each of their questions. */
export interface Header {
  readonly prompt: string;
  readonly witnesses: readonly string[];
  readonly top: number;
  /** Its last row, and where in that row the question ends and the answer or a hint begins. */
  readonly row: LayoutRow;
  readonly end: number;
  /** Drawn with a bar down its side, and its answer on the rows below. */
  readonly barred: boolean;
}

const SIGN = /^ ?(?:\?|\[\?\]|[◆▲]) +(?=\S)/;
const SEPARATOR = / [›»‣…](?: |$)/;
const INSTRUCTIONS = /(?<! ) +[([](?:use|press) .*$/i;
/** A wrapped question, and the instructions that some libraries print under it. */
const MOST_ROWS = 8;

/** The header of the question whose options, field or cursor is at row `below`. */
export function findHeader(layout: Layout, below: number): Header | undefined {
  const near = layout.rows.slice(Math.max(0, below - MOST_ROWS), below);
  const first = near.findLast((row) => SIGN.test(row.text) || /^[✔◇■✖] /.test(row.text));
  const start = SIGN.exec(first?.text ?? '')?.[0].length;
  if (!first || start === undefined) return undefined;

  const texts: string[] = [];
  let row = first;
  let end = endOfQuestion(row, start);
  texts.push(' '.repeat(start) + row.text.slice(start, end));
  for (const next of near.filter(({ y }) => y > first.y)) {
    if (end < row.text.length || isBlank(next) || !mustHaveWrapped(row.text, next.text, layout.cols - 1))
      break;
    row = next;
    end = endOfQuestion(row, row.indent);
    texts.push(row.text.slice(0, end));
  }
  const barred = /^[◆▲]/.test(first.text);
  // The terminal breaks a plain header wherever the row ends.
  const joined = barred ? unwrap(texts, layout.cols) : texts.map((text) => text.padEnd(layout.cols)).join('');
  const prompt = joined.replace(/\s+/g, ' ').trim().replace(INSTRUCTIONS, '');
  return { prompt, witnesses: [prompt.slice(0, layout.cols / 2)], top: first.y, row, end, barred };
}

/** What follows the question on its row, without the separator. */
export function afterHeader({ row, end }: Header): { readonly start: number; readonly typed: string } {
  const start = end + (/^ *(?:[›»‣…](?: |$))?/.exec(row.text.slice(end))?.[0].length ?? 0);
  return { start, typed: typedText(row, start) };
}

function endOfQuestion(row: LayoutRow, start: number): number {
  if (styleAt(row, start)?.bold) {
    let end = start;
    while (end < row.text.length && (row.text[end] === ' ' || styleAt(row, end)?.bold)) end++;
    return row.text.slice(0, end).trimEnd().length;
  }
  const separator = row.text.slice(start).search(SEPARATOR);
  return separator < 0 ? start + typedText(row, start).length : start + separator;
}
