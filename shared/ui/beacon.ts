// The state of all panes as one small icon: the toolbar's, and the favicon.
import type { Pane } from '../src/protocol/pane.ts';
import { stateOf } from './pane-words.ts';

export interface Beacon {
  /** `unknown`: the relay cannot be heard, so nothing is claimed. */
  readonly tone: 'waiting' | 'error' | 'well' | 'unknown';
  /** A finished turn has not been seen. */
  readonly finished: boolean;
}

/** One stroke or fill on a 32 by 32 grid. */
export interface BeaconShape {
  readonly path: string;
  readonly colour: string;
  /** Left out for a fill. */
  readonly strokeWidth?: number;
}

export const BEACON_GRID = 32;
export const BEACON_COLOURS = { waiting: '#f59e0b', error: '#f06060', well: '#2dd4a0', unknown: '#8b949e' };
const BEACON_INK = '#10141a';

const TILE = 'M8 0h16a8 8 0 0 1 8 8v16a8 8 0 0 1-8 8H8a8 8 0 0 1-8-8V8a8 8 0 0 1 8-8z';
const CORNER_DOT = 'M25 1.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11z';

/** Each tone has a sign of its own, for eyes that cannot tell the colours apart. */
const SIGNS: Record<Beacon['tone'], string> = {
  waiting:
    'M9.5 9.5a9.2 9.2 0 0 0 0 13M22.5 9.5a9.2 9.2 0 0 1 0 13M16 14.8a1.2 1.2 0 1 0 0 2.4 1.2 1.2 0 0 0 0-2.4',
  error: 'M16 7.5V18M16 24.4v.1',
  well: 'M8.5 17l5 5L23.5 11',
  unknown: 'M7 16h4M21 16h4M19 8l-6 16',
};

export function beaconOf(panes: Iterable<Pane>, isLive: boolean): Beacon {
  if (!isLive) return { tone: 'unknown', finished: false };
  const all = [...panes];
  const finished = all.some((pane) => pane.detail === 'complete' && !pane.muted);
  if (all.some((pane) => pane.status === 'waiting_input')) return { tone: 'waiting', finished };
  // A pane that is out of reach may be asking, so all is not known to be well.
  const hasFault = all.some((pane) => ['error', 'detached'].includes(stateOf(pane)));
  return { tone: hasFault ? 'error' : 'well', finished };
}

/** In the order of drawing. */
export function shapesOf({ tone, finished }: Beacon): BeaconShape[] {
  const mark = [
    { path: CORNER_DOT, colour: BEACON_INK, strokeWidth: 3 },
    { path: CORNER_DOT, colour: '#ffffff' },
  ];
  return [
    { path: TILE, colour: BEACON_COLOURS[tone] },
    { path: SIGNS[tone], colour: BEACON_INK, strokeWidth: 3.6 },
    ...(finished ? mark : []),
  ];
}

export function beaconSvg(beacon: Beacon): string {
  const paths = shapesOf(beacon).map(({ path, colour, strokeWidth }) => {
    const paint = strokeWidth
      ? `fill="none" stroke="${colour}" stroke-width="${strokeWidth}"`
      : `fill="${colour}"`;
    return `<path d="${path}" ${paint}/>`;
  });
  const frame = `viewBox="0 0 ${BEACON_GRID} ${BEACON_GRID}" stroke-linecap="round" stroke-linejoin="round"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>${paths.join('')}</svg>`;
}
