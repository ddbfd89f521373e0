import type { Pane } from '@beckon/shared/protocol/pane';
import { claimChime } from '../data/chimed.ts';
import { choices } from '../data/dashboard-choices.ts';
import { live } from '../data/index.ts';

const NOTES_HZ = [659, 880];
const NOTE_GAP_S = 0.14;
const NOTE_S = 0.45;
const VOLUME = 0.18;
/** A browser that forbids sound never settles `resume`. */
const RESUME_MS = 1000;

let audio: AudioContext | undefined;
let chimesUnderWay = 0;

/** Sounds for each question that opens from now on, until the returned function is called. */
export function chimeForQuestions(): () => void {
  let known: ReadonlySet<string> | undefined;
  const review = (): void => {
    if (live.link !== 'live') return;
    const panes = [...live.panes.values()];
    const before = known;
    known = new Set(promptIdsOf(panes));
    const fresh = promptIdsOf(panes.filter(isAudible)).filter((id) => before && !before.has(id));
    if (fresh.length > 0 && choices.values.sound) void chime(() => claimChime(fresh));
  };
  review();
  return live.subscribe(review);
}

export function toggleSound(): void {
  choices.choose('sound', !choices.values.sound);
  if (choices.values.sound) void chime(async () => true);
}

/** Browsers keep a page silent until it has been used. */
export function isSoundHeldBack(): boolean {
  return choices.values.sound && navigator.userActivation?.hasBeenActive === false;
}

function promptIdsOf(panes: readonly Pane[]): string[] {
  return panes.flatMap((pane) => pane.prompt_id ?? []);
}

function isAudible({ muted, snoozed_until: until }: Pane): boolean {
  return !muted && !(until && Date.parse(until) > Date.now());
}

/** `isMine` is asked last, so that a tab that may not sound leaves the question to one that may. */
async function chime(isMine: () => Promise<boolean>): Promise<void> {
  audio ??= new AudioContext();
  const context = audio;
  chimesUnderWay++;
  await Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, RESUME_MS))]);
  if (context.state === 'running' && (await isMine())) {
    await Promise.all(NOTES_HZ.map((hertz, index) => playNote(context, hertz, index * NOTE_GAP_S)));
  }
  // A running context keeps the sound card awake.
  if (--chimesUnderWay === 0) await context.suspend();
}

function playNote(context: AudioContext, frequency: number, delay: number): Promise<unknown> {
  const start = context.currentTime + delay;
  const tone = new OscillatorNode(context, { frequency });
  const volume = new GainNode(context, { gain: 0 });
  volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(VOLUME, start + 0.01);
  volume.gain.exponentialRampToValueAtTime(0.001, start + NOTE_S);
  tone.connect(volume).connect(context.destination);
  tone.start(start);
  tone.stop(start + NOTE_S);
  return new Promise((resolve) => tone.addEventListener('ended', resolve));
}
