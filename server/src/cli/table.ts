import width from 'string-width';
import { printable } from './output.ts';

const GAP = '  ';
const MAX_CELL_WIDTH = 40;
const MIN_LAST_WIDTH = 30;

/** Prints rows in columns. On a terminal, the last column gets the width that is left. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => Math.min(MAX_CELL_WIDTH, Math.max(...cells.map((row) => width(row[column] ?? '')))));
  const used = widths.reduce((sum, columnWidth) => sum + columnWidth + GAP.length, 0);
  const lastWidth = Math.max(MIN_LAST_WIDTH, (process.stdout.columns || Infinity) - used);

  for (const row of cells) {
    const fitted = row.map((cell, column) => {
      const room = widths[column];
      return room === undefined ? cut(cell, lastWidth) : pad(cut(cell, room), room);
    });
    console.log(fitted.join(GAP).trimEnd());
  }
}

function cut(text: string, room: number): string {
  if (width(text) <= room) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (width(kept + segment) >= room) break;
    kept += segment;
  }
  return `${kept}…`;
}

function pad(text: string, room: number): string {
  return text + ' '.repeat(room - width(text));
}
