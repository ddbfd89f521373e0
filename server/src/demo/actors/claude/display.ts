import width from 'string-width';
import wrapAnsi from 'wrap-ansi';

const INVERSE_ON = '\x1b[7m';
const ERASE_ROW = '\x1b[2K';
const ROW_UP = '\x1b[1A';

export function columns(): number {
  return process.stdout.columns || 80;
}

/** Wraps text after a lead such as a bullet, with its further rows indented under it. */
export function hanging(lead: string, indent: number, text: string): string[] {
  const rows = wrapAnsi(text, Math.max(10, columns() - indent - 1), {
    hard: true,
    // A drawn cursor is an inverse space, which must stay.
    trim: !text.includes(INVERSE_ON),
  }).split('\n');
  return rows.map((row, index) => (index === 0 ? lead : ' '.repeat(indent)) + row);
}

/** A terminal with finished lines that scroll away, and below them live rows that are redrawn in place. */
export class Display {
  /** Takes the cursor from where it is parked to the top of the live rows, erasing them. */
  #erase = '';

  draw(finished: readonly string[], live: readonly string[]): void {
    const rows = wrapAnsi(live.join('\n'), columns(), { hard: true, trim: false }).split('\n');
    const { rowsUp, column } = focusIn(rows);
    const park = `\x1b[${rowsUp}A\x1b[${column + 1}G`;
    process.stdout.write(`${this.#erase}${[...finished, ...rows].join('\n')}\n${park}`);
    this.#erase = `\r\x1b[${rowsUp}B${(ROW_UP + ERASE_ROW).repeat(rows.length)}`;
  }

  /** After a resize the live rows may have been rewrapped, and can no longer be counted. */
  clear(): void {
    this.#erase = '\x1b[H\x1b[2J';
  }
}

/** Claude Code parks the terminal's hidden cursor on the one that it draws, or else on its pointer. */
function focusIn(rows: readonly string[]): { rowsUp: number; column: number } {
  const mark = rows.some((row) => row.includes(INVERSE_ON)) ? INVERSE_ON : '❯';
  const index = rows.findLastIndex((row) => row.includes(mark));
  const [before = ''] = rows[index]?.split(mark) ?? [];
  return { rowsUp: rows.length - index, column: width(before) };
}
