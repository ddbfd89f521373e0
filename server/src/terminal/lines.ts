import type { Line, Row, Run } from './screen.ts';

const SGR = /\x1b\[[0-9;]*m/g;
const SPACING_AND_BOXES = /[\s\u2500-\u259f]+/g;

/** The line with its colours as SGR sequences. It starts and ends plain. */
export function renderLine({ text, runs }: Line): string {
  if (runs.length === 0) return text;
  let rendered = '';
  let at = 0;
  for (const { start, end, style } of runs) {
    rendered += `${text.slice(at, start)}\x1b[${style.sgr}m${text.slice(start, end)}\x1b[0m`;
    at = end;
  }
  return rendered + text.slice(at);
}

/** Undoes `renderLine`. */
export function withoutColour(rendered: string): string {
  return rendered.replace(SGR, '');
}

/** What is left of a text when the way it was wrapped or framed is taken out. */
export function squeeze(text: string): string {
  return text.replace(SPACING_AND_BOXES, '');
}

export function joinLines(first: Line, second: Line): Line {
  const shift = first.text.length;
  const runs: Run[] = [...first.runs];
  for (const { start, end, style } of second.runs) {
    const last = runs.at(-1);
    if (last?.style === style && last.end === start + shift)
      runs[runs.length - 1] = { ...last, end: end + shift };
    else runs.push({ start: start + shift, end: end + shift, style });
  }
  return { text: first.text + second.text, runs };
}

/** The first `length` characters. */
export function cutLine(line: Line, length: number): Line {
  if (length >= line.text.length) return line;
  const runs = line.runs
    .filter((run) => run.start < length)
    .map((run) => (run.end > length ? { ...run, end: length } : run));
  return { text: line.text.slice(0, length), runs };
}

export function trimLine(line: Line): Line {
  return cutLine(line, line.text.trimEnd().length);
}

/** Joins wrapped rows into lines. `carry` is the start of the first line, if that has scrolled off. */
export function unwrap(rows: readonly Row[], carry?: Line): Line[] {
  const lines: Line[] = carry ? [carry] : [];
  for (const row of rows) {
    const start = row.wrapped ? lines.pop() : undefined;
    lines.push(start ? joinLines(start, row) : row);
  }
  return lines.map(trimLine);
}

export function withoutBlankEnd(lines: readonly Line[]): Line[] {
  return lines.slice(0, lines.findLastIndex((line) => line.text !== '') + 1);
}
