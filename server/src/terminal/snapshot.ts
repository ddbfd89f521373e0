import { parseLines, screenFromRows } from './capture.ts';
import type { TerminalState } from './emulator.ts';
import { cutLine, unwrap } from './lines.ts';
import type { Line } from './screen.ts';

/** A terminal as its source shows it at one moment, with the lines above the screen. */
export interface Snapshot extends TerminalState {
  /** Whole lines with SGR colour. */
  readonly history: readonly string[];
  /** The line that begins in the history and runs on into the screen, whole. */
  readonly straddling?: string;
  /** all: nothing came before. rest_lost: the source has dropped what did. shallow: more can be asked for. */
  readonly depth: 'all' | 'rest_lost' | 'shallow';
  /** Roughly how many lines entered the history since the last snapshot, if that is known. */
  readonly grownBy?: number;
}

/** The part of the straddling line that is above the screen. */
export function carryOf({ straddling, picture }: Snapshot): Line | undefined {
  if (straddling === undefined) return undefined;
  const [whole] = parseLines([straddling]);
  const [visible] = unwrap(screenFromRows(picture).rows);
  return whole && cutLine(whole, Math.max(whole.text.length - (visible?.text.length ?? 0), 0));
}
