import type { Question } from '../detect/reading.ts';
import { renderLine, squeeze } from '../terminal/lines.ts';
import { digest } from '../terminal/steady.ts';
import type { Transcript } from '../terminal/transcript.ts';
import { newId } from './ids.ts';

/*
 * A prompt id names one asking, so the same words asked again must get a new one, even when no quiet moment
 * lay between. Comparing screens cannot tell that. So while a question is open its pane's output is followed
 * frame by frame, and the asking ends at the first sign that the program has moved on:
 *
 * - a question on a line ends with any line feed or cleared screen;
 * - a dialog ends with a frame that lacks its words, or when the screen is cleared only to show the very same
 *   again, which is how a menu in a loop looks (unless the program does that all the time);
 * - both end when they stand in another place, or under another program.
 */

const CONTROL_RUN = /(?:\x1b\[[0-?]*[ -/]*[@-~]|\x1b[78Mc]|\r)+/g;
const MAY_GO_BACK = /\x1b\[[\d;]*[AFHJdfu]|\x1b[8Mc]/;
const CLEARS_SCREEN = /\x1b\[2J|\x1b\[(?:1;1|;)?H(?:\x1b\[[\d;]*m)*\x1b\[0?J|\x1bc/;
/** A program that clears the screen this often, with no more than this between, does so to repaint. */
const HABITUAL_CLEARS = 3;
const HABIT_GAP_MS = 1500;

/** Where a question stands, by the source's own count. */
export interface Place {
  readonly job: string;
  readonly size: string;
  readonly line: number;
}

export interface Asking {
  readonly id: string;
  readonly openedAt: number;
  readonly fingerprint: string;
  readonly form: Question['form'];
  readonly witnesses: readonly string[];
  readonly place: Place;
  /** Its top row, by the transcript's count. */
  readonly line: number;
  ended: boolean;
  /** There has been output since it was last seen. */
  disturbed: boolean;
  /** The screen as it was before it was last cleared. */
  cleared?: string;
}

export class AskingTracker {
  current: Asking | undefined;

  readonly #transcript: Transcript;
  #drawnSinceCheck = true;
  #stoodAtCheck = true;
  #clears = { count: 0, lastAt: Number.NEGATIVE_INFINITY };

  constructor(transcript: Transcript, restored?: Asking) {
    this.#transcript = transcript;
    this.current = restored;
  }

  /** Whether the asking is over, whatever the screen shows now. */
  get isOver(): boolean {
    const asking = this.current;
    if (asking?.cleared !== undefined && asking.cleared === this.#picture()) asking.ended = true;
    return asking?.ended ?? false;
  }

  end(): void {
    if (this.current) this.current.ended = true;
  }

  /** Writes the text to the transcript. */
  write(text: string): void {
    const asking = this.current;
    let written = 0;
    if (asking && !asking.ended && text !== '') {
      asking.disturbed = true;
      if (asking.form === 'line') asking.ended = text.includes('\n') || CLEARS_SCREEN.test(text);
      if (!asking.ended) written = this.#writeFrames(asking, text);
    }
    this.#transcript.write(text.slice(written));
  }

  /** Takes the question that the source shows now, if any. Gives whether that is another asking than before. */
  see(
    question: Question | undefined,
    place: Omit<Place, 'line'>,
    rowsAbove = this.#transcript.scrolled,
  ): boolean {
    const before = this.current;
    if (!question) {
      this.current = undefined;
      return before !== undefined;
    }
    const now = { ...place, line: rowsAbove + question.rows.top };
    const fingerprint = digest(question.fingerprint);
    const goesOn = before && !this.isOver && before.fingerprint === fingerprint && standsThere(before, now);
    this.current = {
      id: goesOn ? before.id : newId('p'),
      openedAt: goesOn ? before.openedAt : Date.now(),
      fingerprint,
      form: question.form,
      witnesses: question.witnesses.map(squeeze),
      place: now,
      line: this.#transcript.scrolled + question.rows.top,
      ended: false,
      disturbed: false,
    };
    this.#drawnSinceCheck = true;
    return !goesOn;
  }

  /** A frame is complete just before the cursor goes back up. Gives how much of the text was written. */
  #writeFrames(asking: Asking, text: string): number {
    const transcript = this.#transcript;
    let written = 0;
    let scanned = 0;
    for (const { 0: run, index } of text.matchAll(CONTROL_RUN)) {
      this.#drawnSinceCheck ||= index > scanned;
      scanned = index + run.length;
      // A run at the very end may go on in the next piece of output.
      if (!MAY_GO_BACK.test(run) && scanned < text.length) continue;

      transcript.write(text.slice(written, index));
      const clears = CLEARS_SCREEN.test(run);
      if (clears) this.#clearing(asking);
      if (this.#drawnSinceCheck) this.#stoodAtCheck = transcript.midFrame || this.#stands(asking);
      this.#drawnSinceCheck = false;

      const from = transcript.cursorLine;
      transcript.write(run);
      written = scanned;
      if (!this.#stoodAtCheck && (clears || transcript.cursorLine < from)) asking.ended = true;
      if (asking.ended) break;
    }
    this.#drawnSinceCheck ||= scanned < text.length;
    return written;
  }

  #clearing(asking: Asking): void {
    const now = performance.now();
    const count = now - this.#clears.lastAt < HABIT_GAP_MS ? this.#clears.count + 1 : 1;
    this.#clears = { count, lastAt: now };
    if (!this.isOver) asking.cleared = count < HABITUAL_CLEARS ? this.#picture() : undefined;
  }

  #stands({ witnesses, line }: Asking): boolean {
    const rows = this.#transcript.screen().rows.slice(Math.max(line - this.#transcript.scrolled, 0));
    const shown = squeeze(rows.map((row) => row.text).join(''));
    return witnesses.every((witness) => shown.includes(witness));
  }

  #picture(): string {
    return digest(...this.#transcript.screen().rows.map(renderLine));
  }
}

/** A resize moves a question without the program having done anything. */
function standsThere({ place, disturbed }: Asking, now: Place): boolean {
  if (place.job !== now.job) return false;
  return place.size === now.size ? place.line === now.line : !disturbed;
}
