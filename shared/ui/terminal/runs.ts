import { AnsiUp } from 'ansi_up';
import type { Colour, Ink } from './colours.ts';

/** A stretch of a line that has one look. */
export interface Run extends Ink {
  readonly text: string;
  readonly bold: boolean;
  readonly italic: boolean;
  readonly underline: boolean;
}

const SGR = /\x1b\[([\d;:]*)m/g;

const ansi = new AnsiUp();
ansi.use_classes = true;

export function plainText(line: string): string {
  return line.replace(SGR, '');
}

/**
 * Splits a line at its colour codes. ansi_up reads the codes, but is never given the text: its HTML has
 * style attributes, which the content security policy forbids, and text that never becomes HTML is safe.
 */
export function runsOf(line: string): Run[] {
  const runs: Run[] = [];
  let look = ansi.ansi_to_html('\x1b[0m');
  let inverse = false;
  line.split(SGR).forEach((piece, index) => {
    if (index % 2 === 1) {
      look = ansi.ansi_to_html(`\x1b[${piece.replace(/:+/g, ';')}m `);
      inverse = inverseAfter(piece, inverse);
    } else if (piece) {
      runs.push({ ...readLook(look), inverse, text: piece });
    }
  });
  return runs;
}

function readLook(span: string): Omit<Run, 'text'> {
  return {
    foreground: colourIn(span, /ansi-([a-z-]+)-fg/, /[";]color:rgb\((\d+),(\d+),(\d+)/),
    background: colourIn(span, /ansi-([a-z-]+)-bg/, /background-color:rgb\((\d+),(\d+),(\d+)/),
    bold: span.includes(ansi.boldStyle),
    faint: span.includes(ansi.faintStyle),
    italic: span.includes(ansi.italicStyle),
    underline: span.includes(ansi.underlineStyle),
  };
}

function colourIn(span: string, named: RegExp, exact: RegExp): Colour | undefined {
  const rgb = exact.exec(span);
  return rgb ? [Number(rgb[1]), Number(rgb[2]), Number(rgb[3])] : named.exec(span)?.[1];
}

/** ansi_up ignores inverse video, which is all that marks the cursor in many menus. */
function inverseAfter(parameters: string, before: boolean): boolean {
  const codes = parameters
    .replace(/\b[345]8;(?:5;\d+|2;\d+;\d+;\d+)/g, 'colour')
    .split(';')
    .map(Number);
  const last = codes.findLast((code) => code === 0 || code === 7 || code === 27);
  return last === undefined ? before : last === 7;
}
