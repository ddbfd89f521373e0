import { cutLine, trimLine } from '../../terminal/lines.ts';
import type { Line, Row } from '../../terminal/screen.ts';
import { cellWidth } from './wrapping.ts';

const graphemes = new Intl.Segmenter();

/** The offset in `text` of what is drawn at `column`. They differ after wide characters. */
export function indexAt(text: string, column: number): number {
  if (cellWidth(text) === text.length) return column;
  let width = 0;
  for (const { segment, index } of graphemes.segment(text)) {
    if (width >= column) return index;
    width += cellWidth(segment);
  }
  return text.length + Math.max(0, column - width);
}

export function columnAt(text: string, index: number): number {
  return cellWidth(text.slice(0, index));
}

/** What a row shows from column `left` up to column `right`. */
export function cropRow(row: Line, left: number, right: number): Row {
  const start = indexAt(row.text, left);
  const { text, runs } = cutLine(row, indexAt(row.text, right));
  const shifted = runs
    .filter((run) => run.end > start)
    .map((run) => ({ ...run, start: Math.max(0, run.start - start), end: run.end - start }));
  return { ...trimLine({ text: text.slice(start), runs: shifted }), wrapped: false };
}
