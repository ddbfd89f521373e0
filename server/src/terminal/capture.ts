import { readScreen } from './cells.ts';
import { Emulator } from './emulator.ts';
import { FULL_RESET, LINE_DRAWING_AS_G1, type Picture, paint } from './picture.ts';
import type { Line, Screen } from './screen.ts';
import { Xterm } from './xterm.ts';

/** Any width gives the same lines. A wide one scrolls less often. */
const READING_COLS = 250;

let canvas: Xterm | undefined;
let reader: Emulator | undefined;
let linesRead: Line[] = [];

/** Parses the rows of `capture-pane -e`. */
export function screenFromRows(picture: Picture): Screen {
  canvas ??= new Xterm(picture.cols, picture.rows.length);
  canvas.write(FULL_RESET);
  canvas.terminal.resize(picture.cols, picture.rows.length);
  paint(canvas, picture);
  return { ...readScreen(canvas), alternate: picture.alternate };
}

/** Parses whole lines with SGR colour, such as those of `capture-pane -e -J`. */
export function parseLines(rendered: readonly string[]): Line[] {
  reader ??= new Emulator(READING_COLS, 1, { finished: (line) => linesRead.push(line), wiping: () => {} });
  linesRead = [];
  reader.write(`\x0f\x1b[0m${LINE_DRAWING_AS_G1}`);
  for (const line of rendered) reader.write(`${line}\r\n`);
  return linesRead.splice(0);
}
