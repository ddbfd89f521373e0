import type { Style } from './screen.ts';

// The layout of xterm.js's two attribute words.
const COLOUR = 0xffffff;
const COLOUR_MODE = 0x3000000;
const TRUE_COLOUR = 0x3000000;
const FOREGROUND = { inverse: 0x4000000, bold: 0x8000000, underline: 0x10000000 };
const BACKGROUND = { italic: 0x4000000, dim: 0x8000000 };
const FOREGROUND_BITS = 0x1fffffff;
const BACKGROUND_BITS = 0xfffffff;

/** A picture in true colour has a style for every cell, so the table is emptied now and then. */
const MAX_STYLES = 4096;
const styles = new Map<string, Style>();

/** The style of a cell with these attribute words. */
export function styleOf(foregroundWord: number, backgroundWord: number): Style {
  const key = `${normalise(foregroundWord & FOREGROUND_BITS)} ${normalise(backgroundWord & BACKGROUND_BITS)}`;
  let style = styles.get(key);
  if (!style) {
    if (styles.size >= MAX_STYLES) styles.clear();
    style = makeStyle(foregroundWord, backgroundWord);
    styles.set(key, style);
  }
  return style;
}

/** `31` and `38;5;1` are one colour, and a default colour may keep the bits of the last one. */
function normalise(word: number): string {
  return `${word & ~(COLOUR | COLOUR_MODE)}:${colourOf(word)}`;
}

function makeStyle(foregroundWord: number, backgroundWord: number): Style {
  const look = {
    foreground: colourOf(foregroundWord),
    background: colourOf(backgroundWord),
    bold: (foregroundWord & FOREGROUND.bold) !== 0,
    dim: (backgroundWord & BACKGROUND.dim) !== 0,
    italic: (backgroundWord & BACKGROUND.italic) !== 0,
    underline: (foregroundWord & FOREGROUND.underline) !== 0,
    inverse: (foregroundWord & FOREGROUND.inverse) !== 0,
  };
  const parameters = [
    look.bold && '1',
    look.dim && '2',
    look.italic && '3',
    look.underline && '4',
    look.inverse && '7',
    colourParameters(look.foreground, 30),
    colourParameters(look.background, 40),
  ];
  return { ...look, sgr: parameters.filter(Boolean).join(';') };
}

function colourOf(word: number): number | string | undefined {
  const mode = word & COLOUR_MODE;
  if (mode === 0) return undefined;
  return mode === TRUE_COLOUR ? `#${(word & COLOUR).toString(16).padStart(6, '0')}` : word & 0xff;
}

function colourParameters(colour: number | string | undefined, base: 30 | 40): string {
  if (colour === undefined) return '';
  if (typeof colour === 'string') {
    const value = Number.parseInt(colour.slice(1), 16);
    return `${base + 8};2;${value >> 16};${(value >> 8) & 0xff};${value & 0xff}`;
  }
  if (colour < 8) return String(base + colour);
  return colour < 16 ? String(base + 60 + colour - 8) : `${base + 8};5;${colour}`;
}
