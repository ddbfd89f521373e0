import type { Line, Run, Style } from '../../terminal/screen.ts';

export function styleAt(line: Line, index: number): Style | undefined {
  return line.runs.find((run) => run.start <= index && index < run.end)?.style;
}

export type Colour = Style['foreground'];

/** Inverse text counts as having a background of its own. */
export function backgroundAt(line: Line, index: number): Colour {
  const style = styleAt(line, index);
  return style?.inverse ? `inverse ${style.foreground ?? ''}` : style?.background;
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

/** What was typed into a field that starts at `from`, without its placeholder or suggestion. */
export function typedText(line: Line, from: number, isGhost: (style?: Style) => boolean = isDim): string {
  let end = line.text.length;
  while (end > from && (line.text[end - 1] === ' ' || isGhost(styleAt(line, end - 1)))) end--;
  // A drawn cursor covers the first letter of the ghost text.
  const coversGhost = end < line.text.length && styleAt(line, end - 1)?.inverse;
  return line.text.slice(from, Math.max(from, coversGhost ? end - 1 : end)).trimEnd();
}

/** Whether a program draws its own cursor, one inverse cell, at or after `from`. */
export function hasDrawnCursor(line: Line, from: number): boolean {
  const isLone = ({ start, end }: Run): boolean =>
    end - start === 1 && !styleAt(line, start - 1)?.inverse && !styleAt(line, end)?.inverse;
  return line.runs.some((run) => run.style.inverse && run.start >= from && isLone(run));
}

/** How far a colour is from grey, from 0 to 255. */
export function vividness(colour: Colour): number {
  const channels = channelsOf(colour);
  return Math.max(...channels) - Math.min(...channels);
}

export function isRed(colour: Colour): boolean {
  const [red, green, blue] = channelsOf(colour);
  return red - Math.max(green, blue) >= 60 && green - blue < 40;
}

function isDim(style?: Style): boolean {
  return style?.dim === true;
}

function channelsOf(colour: Colour): [number, number, number] {
  const each = (channel: (position: number) => number): [number, number, number] => [
    channel(0),
    channel(1),
    channel(2),
  ];
  if (typeof colour === 'string' && colour.startsWith('#'))
    return each((position) => Number.parseInt(colour.slice(1 + position * 2, 3 + position * 2), 16));
  if (typeof colour !== 'number' || colour >= 232) return [0, 0, 0];
  if (colour < 16) return each((position) => ((colour >> position) & 1) * 205);
  return each((position) => CUBE_LEVELS[Math.floor((colour - 16) / 6 ** (2 - position)) % 6] ?? 0);
}

const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
const PALETTE_GREYS = new Set([7, 8, 59, 102, 145]);

function isGrey(colour: Colour): boolean {
  if (colour === undefined) return false;
  if (typeof colour === 'number') return PALETTE_GREYS.has(colour) || (colour >= 238 && colour <= 250);
  const channels = channelsOf(colour);
  const [darkest, lightest] = [Math.min(...channels), Math.max(...channels)];
  return lightest - darkest <= 0x18 && darkest >= 0x48 && lightest <= 0xc0;
}
