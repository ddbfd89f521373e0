import wrapAnsi from 'wrap-ansi';
import { inverse } from '../ink.ts';

/** A drawn cursor is a space, which must not be trimmed away. */
const CURSOR = inverse(' ');
const ERASE_ROW = '\x1b[2K';
const ROW_UP = '\x1b[1A';

export function columns(): number {
  return process.stdout.columns || 80;
}

/** Wraps text after a lead such as a bullet, with its further rows indented under it. */
export function hanging(lead: string, indent: number, text: string): string[] {
  const rows = wrapAnsi(text, Math.max(10, columns() - indent - 1), {
    hard: true,
    trim: !text.includes(CURSOR),
  }).split('\n');
  return rows.map((row, index) => (index === 0 ? lead : ' '.repeat(indent)) + row);
}

/** A terminal with finished lines that scroll away, and below them live rows that are redrawn in place. */
export class Display {
  #liveRows = 0;

  draw(finished: readonly string[], live: readonly string[]): void {
    const rows = wrapAnsi(live.join('\n'), columns(), { hard: true, trim: false }).split('\n');
    const erase = `\r${ERASE_ROW}${(ROW_UP + ERASE_ROW).repeat(this.#liveRows)}`;
    this.#liveRows = rows.length;
    process.stdout.write(`${erase}${[...finished, ...rows].join('\n')}\n`);
  }

  /** After a resize the live rows may have been rewrapped, and can no longer be counted. */
  clear(): void {
    this.#liveRows = 0;
    process.stdout.write('\x1b[H\x1b[2J');
  }
}
