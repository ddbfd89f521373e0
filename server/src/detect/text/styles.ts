import type { Line, Style } from '../../terminal/screen.ts';

export function styleAt(line: Line, index: number): Style | undefined {
  return line.runs.find((run) => run.start <= index && index < run.end)?.style;
}

/** Dim or grey: how programs draw hints, descriptions and placeholders. */
export function isMuted(style: Style | undefined): boolean {
  return style !== undefined && (style.dim || isGrey(style.foreground));
}

/** A drawn cursor hides the style of its cell, so the next one tells. */
export function isMutedAt(line: Line, index: number): boolean {
  const style = styleAt(line, index);
  return isMuted(style?.inverse ? styleAt(line, index + 1) : style);
}

/** The first character at or after `from` that is muted and no space. */
export function firstMuted(line: Line, from: number): number | undefined {
  for (const run of line.runs) {
    if (run.end <= from || !isMuted(run.style)) continue;
    const start = Math.max(run.start, from);
    const offset = line.text.slice(start, run.end).search(/\S/);
    if (offset >= 0) return start + offset;
  }
  return undefined;
}

/** What was typed into a field that starts at `from`, without its dim placeholder or suggestion. */
export function typedText(line: Line, from: number): string {
  let end = line.text.length;
  while (end > from && (line.text[end - 1] === ' ' || styleAt(line, end - 1)?.dim)) end--;
  // A drawn cursor covers the first letter of the dim text.
  const coversDim = end < line.text.length && styleAt(line, end - 1)?.inverse;
  return line.text.slice(from, Math.max(from, coversDim ? end - 1 : end)).trimEnd();
}

/** Whether a program draws its own cursor, one inverse cell, at or after `from`. */
export function hasDrawnCursor(line: Line, from: number): boolean {
  return line.runs.some((run) => run.style.inverse && run.start >= from && run.end - run.start === 1);
}

const PALETTE_GREYS = new Set([7, 8, 59, 102, 145]);

function isGrey(colour: Style['foreground']): boolean {
  if (colour === undefined) return false;
  if (typeof colour === 'number') return PALETTE_GREYS.has(colour) || (colour >= 238 && colour <= 250);
  const channels = [1, 3, 5].map((offset) => Number.parseInt(colour.slice(offset, offset + 2), 16));
  const [darkest, lightest] = [Math.min(...channels), Math.max(...channels)];
  return lightest - darkest <= 0x18 && darkest >= 0x48 && lightest <= 0xc0;
}
