import { countQuestions } from '@beckon/shared/notify/subject';
import { needsAttention, type OutboxEntry } from '@beckon/shared/outbox/entry';
import { BEACON_GRID, type Beacon, beaconOf, shapesOf } from '@beckon/shared/ui/beacon';
import { stateOf } from '@beckon/shared/ui/pane-words';
import { LINK_WORDS, nameOfRelay } from '../common/relay-view.ts';
import type { Relay } from './relay.ts';
import type { Relays } from './relays.ts';

const ICON_SIZES = [16, 32];
/** Darker than the amber icon that it lies on. */
const BADGE = { ground: '#8a3b00', text: '#ffffff' };

interface Look {
  readonly beacon: Beacon;
  readonly count: number;
  readonly title: string;
}

const UNKNOWN: Look = { beacon: beaconOf([], false), count: 0, title: 'Beckon: connecting' };

/** Keeps the icon, its badge and its tooltip right. They outlive the worker, so each start first blanks them. */
export function keepToolbar(relays: Relays): void {
  let shown = '';
  const show = (look: Look): void => {
    const before = shown;
    shown = JSON.stringify(look);
    if (shown !== before) paint(look).catch(console.error);
  };
  show(UNKNOWN);
  relays.subscribe(() => show(lookOf(relays.all())));
  // Only Firefox gives this warning.
  chrome.runtime.onSuspend?.addListener(() => relays.all().length > 0 && show(UNKNOWN));
  chrome.runtime.onSuspendCanceled?.addListener(() => show(lookOf(relays.all())));
}

/** Only relays that can be heard count. While one cannot, the icon is grey, whatever the others say. */
function lookOf(relays: readonly Relay[]): Look {
  if (relays.length === 0) return { ...UNKNOWN, title: 'Beckon: not paired' };
  const unheard = relays.filter(({ watch }) => watch.link !== 'live');
  const panes = relays.flatMap(({ watch }) => (watch.link === 'live' ? [...watch.panes.values()] : []));
  const unsent = relays.flatMap(({ outbox }) => outbox.entries.filter(wantsALook)).length;
  const beacon = beaconOf(panes, unheard.length === 0);
  const count = countQuestions(panes);

  const states = panes.map((pane) => (pane.muted && stateOf(pane) === 'done' ? 'idle' : stateOf(pane)));
  const howMany = (...wanted: string[]) => states.filter((state) => wanted.includes(state)).length;
  const parts = [
    count && `${count} waiting`,
    howMany('maybe') && `${howMany('maybe')} possibly waiting`,
    howMany('error', 'detached') && `${howMany('error', 'detached')} with an error`,
    howMany('away') && `${howMany('away')} detached`,
    howMany('done') && `${howMany('done')} finished`,
    unsent && `${unsent} not sent`,
    ...unheard.map(
      ({ paired, watch }) => `${nameOfRelay(paired.base)}: ${LINK_WORDS[watch.link].toLowerCase()}`,
    ),
  ];
  return {
    beacon: unsent > 0 && beacon.tone === 'well' ? { ...beacon, tone: 'error' } : beacon,
    count,
    title: `Beckon: ${parts.filter(Boolean).join(', ') || 'all is well'}`,
  };
}

function wantsALook(sent: OutboxEntry): boolean {
  return sent.fate.state === 'held' || (needsAttention(sent) && sent.action !== 'keys');
}

async function paint({ beacon, count, title }: Look): Promise<void> {
  const { action } = chrome;
  const imageData = Object.fromEntries(ICON_SIZES.map((size) => [size, draw(beacon, size)]));
  await Promise.all([
    action.setBadgeText({ text: count > 0 ? String(count) : '' }),
    action.setIcon({ imageData }),
    action.setTitle({ title }),
    action.setBadgeBackgroundColor({ color: BADGE.ground }),
    action.setBadgeTextColor({ color: BADGE.text }),
  ]);
}

function draw(beacon: Beacon, size: number): ImageData {
  const canvas = new OffscreenCanvas(size, size).getContext('2d');
  if (!canvas) throw new Error('The icon cannot be drawn: there is no canvas.');
  canvas.scale(size / BEACON_GRID, size / BEACON_GRID);
  for (const { path, colour, strokeWidth } of shapesOf(beacon)) {
    Object.assign(canvas, { fillStyle: colour, strokeStyle: colour, lineCap: 'round', lineJoin: 'round' });
    canvas.lineWidth = strokeWidth ?? 1;
    if (strokeWidth) canvas.stroke(new Path2D(path));
    else canvas.fill(new Path2D(path));
  }
  return canvas.getImageData(0, 0, size, size);
}
