import { renderLine, squeeze } from './lines.ts';
import { countReplayed, countShared, linesMissingFrom } from './overlap.ts';
import type { Line } from './screen.ts';

/** Enough to find the log's end again in a repaint or in tmux's history. */
export const RECENT_LINES = 100;
/** A repaint this long is judged as it stands. */
const MAX_HELD_LINES = 10_000;

export interface NewOutput {
  readonly lines: string[];
  /** `before` counts from the first of `lines`. */
  readonly gaps: { before: number; reason: string }[];
}

/**
 * Decides which finished lines enter the log, so that each does once. Agents wipe the screen and print
 * their conversation again. So what follows such a wipe is held, and once it is complete, what repeats the
 * end of the log is dropped and the wiped lines are kept only if the repaint lacks them.
 */
export class Journal {
  /** What is to be stored, and its size. */
  pending: NewOutput = { lines: [], gaps: [] };
  pendingLength = 0;
  /** The top lines of the screen that the log has already, squeezed. They are skipped as they scroll off. */
  shownAgain: string[];

  #recent: Line[];
  #repaint: { wiped: Line[]; held: Line[] } | undefined;

  constructor(recent: Line[] = [], shownAgain: string[] = []) {
    this.#recent = recent;
    this.shownAgain = shownAgain;
  }

  get recent(): Line[] {
    return this.#recent.slice(-RECENT_LINES);
  }

  set recent(lines: Line[]) {
    this.#recent = lines.slice(-RECENT_LINES);
  }

  get holding(): boolean {
    return this.#repaint !== undefined;
  }

  get overfull(): boolean {
    return (this.#repaint?.held.length ?? 0) > MAX_HELD_LINES;
  }

  add(line: Line): void {
    if (this.#repaint) {
      this.#repaint.held.push(line);
      return;
    }
    if (this.shownAgain.length > 0) {
      if (this.shownAgain.shift() === squeeze(line.text)) return;
      this.shownAgain = [];
    }
    this.#log(line);
    this.#recent.push(line);
    if (this.#recent.length > 2 * RECENT_LINES) this.#recent = this.recent;
  }

  /** Logs those of the wiped lines that are shown no more. No repaint will replay them. */
  addVanished(wiped: readonly Line[], shown: readonly Line[]): void {
    for (const line of linesMissingFrom(shown, wiped)) this.#log(line);
  }

  gap(reason: string): void {
    const { lines, gaps } = this.pending;
    if (gaps.at(-1)?.before !== lines.length) gaps.push({ before: lines.length, reason });
    this.pendingLength += reason.length;
  }

  /** The screen's lines, less those at its top that the log has. */
  notYetLogged(screen: readonly Line[]): Line[] {
    const first = screen.findIndex((line, index) => squeeze(line.text) !== this.shownAgain[index]);
    return first < 0 ? [] : screen.slice(first);
  }

  beginRepaint(wiped: readonly Line[]): void {
    this.#repaint = { wiped: this.notYetLogged(wiped), held: [] };
  }

  /** `mostReplayed` keeps output that really repeats itself from being taken for a replay. */
  endRepaint(screen: readonly Line[], mostReplayed = Number.POSITIVE_INFINITY): void {
    if (!this.#repaint) return;
    const { wiped, held } = this.#repaint;
    this.#repaint = undefined;
    const repainted = [...held, ...screen];
    const replayed = Math.min(countReplayed(this.recent, repainted, wiped), mostReplayed);

    this.shownAgain = [];
    // What vanished goes into the log after what stood above it, which is then not logged again.
    const hasVanished = linesMissingFrom(repainted, wiped).length > 0;
    const kept = hasVanished ? countShared(wiped, repainted.slice(replayed)) : { wiped: 0, repainted: 0 };
    for (const line of wiped.slice(0, kept.wiped)) this.add(line);
    this.addVanished(wiped.slice(kept.wiped), repainted);
    const logged = replayed + kept.repainted;
    for (const line of held.slice(logged)) this.add(line);
    this.shownAgain = repainted.slice(held.length, logged).map((line) => squeeze(line.text));
  }

  clearPending(): void {
    this.pending = { lines: [], gaps: [] };
    this.pendingLength = 0;
  }

  #log(line: Line): void {
    const rendered = renderLine(line);
    this.pending.lines.push(rendered);
    this.pendingLength += rendered.length + 1;
  }
}
