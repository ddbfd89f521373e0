import stringWidth from 'string-width';

/** Latin text, punctuation, lines and the usual signs: most rows, and far quicker to measure. */
const NARROW_ONLY = /^[\x20-\u02ff\u2010-\u22ff\u2500-\u25fc⎿⏸⏵❯✔✢✳✶✻✽]*$/;

export function cellWidth(text: string): number {
  return NARROW_ONLY.test(text) ? text.length : stringWidth(text);
}

/** Whether a program that wraps at `width` had to break between these rows. */
export function mustHaveWrapped(above: string, below: string, width: number): boolean {
  return cellWidth(above) + 1 + cellWidth(firstWord(below)) > width;
}

/** Whether the break fell inside a word, which a program does only to a word longer than a row. */
export function brokeWord(above: string, below: string, width: number): boolean {
  if (cellWidth(above) < width) return false;
  const word = above.slice(above.lastIndexOf(' ') + 1) + firstWord(below);
  return cellWidth(word) > width - Math.max(0, below.search(/\S/));
}

/** Joins rows that a program wrapped at `width` into one line. */
export function unwrap(rows: readonly string[], width: number): string {
  let text = '';
  let above: string | undefined;
  for (const row of rows) {
    if (above !== undefined && !brokeWord(above, row, width)) text += ' ';
    text += row.trim();
    above = row;
  }
  return text.trim();
}

/** Takes off the indentation that all lines share, and the blank lines around them. */
export function dedent(lines: readonly string[]): string[] {
  const first = lines.findIndex((line) => line.trim() !== '');
  const kept = lines.slice(first, lines.findLastIndex((line) => line.trim() !== '') + 1);
  const indents = kept.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = Math.min(...indents);
  return kept.map((line) => line.slice(shared).trimEnd());
}

export function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, '');
}

function firstWord(text: string): string {
  return text.trimStart().split(' ', 1)[0] ?? '';
}
