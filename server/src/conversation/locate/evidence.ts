import type { ConversationEntry } from '@beckon/shared/protocol/conversation';

/*
 * Recognises a transcript on a screen. Agents wrap, indent and colour what they show, and render its
 * Markdown, so only letters and digits are compared. A "mark" is the start of one line of an entry.
 */

/** More than a screen shows. */
const RECENT_ENTRIES = 60;
const MAX_LINES = 100;
/** The screen must show one of the newest few: a transcript that has gone on is another pane's. */
const NEWEST_ENTRIES = 4;
const END_MARKS = 5;
/** Shorter ones turn up by chance. Longer ones may be broken by a side bar. */
const MARK_LENGTH = { least: 6, most: 40 };
/** So that a word or two of an agent's own greeting prove nothing. */
const MIN_LETTERS = 20;

export interface Sighting {
  /** The marks that are on the screen, each with its last place there. */
  readonly marks: ReadonlyMap<string, number>;
  /** All the recent letters of the transcript. */
  readonly letters: string;
}

export function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, '').toLowerCase();
}

/** `ignored` is on the screen whatever the conversation: the folder, a draft. Both are letters only. */
export function sight(
  entries: readonly ConversationEntry[],
  screen: string,
  ignored: string,
): Sighting | undefined {
  const recent = entries
    .filter(({ kind }) => kind !== 'thinking' && kind !== 'notice')
    .slice(-RECENT_ENTRIES);
  const isShown = (mark: string) => screen.includes(mark) && !ignored.includes(mark);
  if (!recent.slice(-NEWEST_ENTRIES).some((entry) => isInSight(entry, isShown))) return undefined;
  const shown = recent.flatMap(marksOf).filter(isShown);
  const marks = new Map(shown.map((mark) => [mark, screen.lastIndexOf(mark)]));
  if ([...marks.keys()].join('').length < MIN_LETTERS) return undefined;
  return { marks, letters: lettersOf(recent.flatMap(linesOf).join('')) };
}

/** Those that hold the user's newest message on the screen, unless none does, as when it is shown folded. */
export function withMessage<One extends { sighting: Sighting }>(
  all: readonly One[],
  message = '',
): readonly One[] {
  const mark = lettersOf(message).slice(0, MARK_LENGTH.most);
  const holders = all.filter(({ sighting }) => sighting.letters.includes(mark));
  return holders.length > 0 ? holders : all;
}

/** Whether the screen shows words that only `one` has, below all that only `other` has. */
export function outweighs(one: Sighting, other: Sighting): boolean {
  return lastOwnMark(one, other) > lastOwnMark(other, one);
}

/** A message must show its end. One line of it may be a quotation of what every screen has. */
function isInSight(entry: ConversationEntry, isShown: (mark: string) => boolean): boolean {
  const marks = marksOf(entry);
  if (entry.tool) return marks.some(isShown);
  const last = marks.slice(-END_MARKS);
  return last.filter(isShown).length > last.length / 2;
}

function lastOwnMark({ marks }: Sighting, other: Sighting): number {
  return Math.max(-1, ...[...marks].map(([mark, at]) => (other.letters.includes(mark) ? -1 : at)));
}

function linesOf({ text, tool }: ConversationEntry): string[] {
  const lines = text.split('\n');
  // Of a long call, a dialog may show the start alone.
  const ends = lines.length > MAX_LINES ? [...lines.slice(0, 10), ...lines.slice(-MAX_LINES)] : lines;
  return tool ? [tool.summary, ...ends] : ends;
}

function marksOf(entry: ConversationEntry): string[] {
  const marks = linesOf(entry).map((line) => lettersOf(line.slice(0, 200)).slice(0, MARK_LENGTH.most));
  return marks.filter((mark) => mark.length >= MARK_LENGTH.least);
}
