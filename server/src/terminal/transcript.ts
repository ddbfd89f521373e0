import { parseLines, screenFromRows } from './capture.ts';
import { Emulator, type TerminalState } from './emulator.ts';
import { Journal } from './journal.ts';
import { renderLine, squeeze, unwrap, withoutBlankEnd } from './lines.ts';
import { findLogEnd, linesMissingFrom } from './overlap.ts';
import { FULL_RESET } from './picture.ts';
import { type RedactionState, Redactor } from './redact.ts';
import type { Line, Screen } from './screen.ts';
import { carryOf, type Snapshot } from './snapshot.ts';
import { StreamDecoder } from './stream-decoder.ts';

/** All that is needed to go on with a stream after a restart. It holds no unredacted text. */
export interface SavedTranscript extends TerminalState {
  readonly carry?: string;
  readonly scrolled: number;
  readonly held: string;
  readonly redaction: RedactionState;
  readonly shownAgain: string[];
}

/** One pane's output as finished lines and a live screen. Nothing leaves it unredacted. */
export class Transcript {
  journal = new Journal();
  /** The program is one that wipes the screen to paint it again, so a wipe does not finish its lines. */
  repaints = false;

  readonly #emulator: Emulator;
  #decoder = new StreamDecoder();
  #redactor = new Redactor();
  #screen: Screen | undefined;

  constructor(cols: number, rows: number) {
    this.#emulator = new Emulator(cols, rows, {
      finished: (line) => this.journal.add(this.#redact(line)),
      wiping: (sure) => this.#wiping(sure),
    });
  }

  /** `recent` are the last lines of the log, as it stores them. Without `saved`, a snapshot must come first. */
  static restore(saved: SavedTranscript | undefined, recent: readonly string[]): Transcript {
    const transcript = new Transcript(saved?.picture.cols ?? 2, saved?.picture.rows.length ?? 1);
    transcript.journal = new Journal(parseLines(recent), saved?.shownAgain);
    if (!saved) return transcript;
    const [carry] = saved.carry === undefined ? [] : parseLines([`${saved.carry}\x1b[0m.`]);
    // The full stop kept the carry's last spaces from being trimmed.
    transcript.#emulator.load(saved, carry && { text: carry.text.slice(0, -1), runs: carry.runs });
    transcript.#emulator.scrolled = saved.scrolled;
    transcript.#decoder = new StreamDecoder(saved.held);
    transcript.#redactor = new Redactor(saved.redaction);
    return transcript;
  }

  get scrolled(): number {
    return this.#emulator.scrolled;
  }

  get midFrame(): boolean {
    return this.#emulator.midFrame;
  }

  get size(): { cols: number; rows: number } {
    return { cols: this.#emulator.cols, rows: this.#emulator.rows };
  }

  /** The cursor's row, counted so that scrolling does not change it. */
  get cursorLine(): number {
    return this.#emulator.scrolled + this.#emulator.cursorRow;
  }

  /** Gives the text to `write`, in one piece or several. */
  decode(bytes: Buffer): string {
    return this.#decoder.decode(bytes);
  }

  write(text: string): void {
    this.#screen = undefined;
    this.#emulator.write(text);
    if (this.journal.overfull) this.settle();
  }

  screen(): Screen {
    this.#screen ??= this.redactScreen(this.#emulator.screen());
    return this.#screen;
  }

  rowMarks(): number[] {
    return this.#emulator.rowMarks();
  }

  hasOnlySpun(marks: readonly number[]): boolean {
    return this.#emulator.hasOnlySpun(marks);
  }

  /** Redacts a screen of this pane: a secret may have begun in what has scrolled off. */
  redactScreen(screen: Screen): Screen {
    return { ...screen, rows: this.#redactRows(screen).rows };
  }

  /** What the screen shows and the log does not have yet. */
  liveLines(): Line[] {
    const { alternate, rows } = this.screen();
    return alternate ? withoutBlankEnd(unwrap(rows)) : this.journal.notYetLogged(this.#unfinishedLines());
  }

  /** Judges a repaint, if one is being held. Call it when the output has paused. */
  settle(): void {
    if (this.journal.holding) this.journal.endRepaint(this.#unfinishedLines());
  }

  resize(cols: number, rows: number): void {
    this.#screen = undefined;
    this.#emulator.resize(cols, rows);
  }

  /** Output is missing here. What the screen shows came before it. */
  gap(reason: string): void {
    this.finish();
    this.journal.gap(reason);
  }

  /** Moves what the screen shows into the log. */
  finish(): void {
    this.settle();
    const { repaints } = this;
    this.repaints = false;
    this.write(FULL_RESET);
    this.repaints = repaints;
    this.#decoder = new StreamDecoder();
  }

  /** Takes the source's word for a screen that the output alone got wrong, as it does after a resize. */
  correct(state: TerminalState): void {
    this.settle();
    const before = this.journal.notYetLogged(this.#unfinishedLines());
    const { carry, modes } = this.#emulator;
    const hidden = this.#emulator.picture('normal');
    const beneath = state.picture.alternate ? (state.beneath ?? hidden) : undefined;
    const wrapped = state.picture.wrapped?.with(0, carry !== undefined && !state.picture.alternate);

    this.journal.beginRepaint(before);
    this.#load(
      { picture: { ...state.picture, wrapped }, beneath, modes: { ...state.modes, pen: modes.pen } },
      carry,
    );
    const after = this.#unfinishedLines();
    this.journal.endRepaint(after, Math.max(after.length - before.length, 0));
  }

  /**
   * Goes on from a snapshot, logging the part of its history that is new.
   * Gives false, having done nothing, if that takes a deeper snapshot.
   */
  catchUp(snapshot: Snapshot, gapReason: string): boolean {
    this.settle();
    const redactor = new Redactor();
    const history = parseLines(snapshot.history).map((line) => redactor.line(line, snapshot.picture.cols));
    const carry = carryOf(snapshot);
    const screen = screenFromRows(snapshot.beneath ?? snapshot.picture);
    const redacted = new Redactor(redactor.state).rows(screen.rows, screen.cols, carry);
    const shown = [...history, ...withoutBlankEnd(unwrap(redacted.rows, redacted.carry))];

    const { journal } = this;
    const logEnd = findLogEnd(journal.recent, shown, history.length - (snapshot.grownBy ?? 0));
    if (logEnd === undefined) {
      if (snapshot.depth === 'shallow') return false;
      this.#markBreak(shown, snapshot, gapReason);
    }
    journal.shownAgain = [];
    for (const line of history.slice(logEnd ?? 0)) journal.add(line);
    journal.recent = shown.slice(0, Math.max(history.length, logEnd ?? 0));
    journal.shownAgain = shown.slice(history.length, logEnd ?? 0).map((line) => squeeze(line.text));

    this.#emulator.scrolled += Math.max(history.length - (logEnd ?? 0), 0);
    this.#redactor = redactor;
    this.#load(snapshot, carry);
    return true;
  }

  save(): SavedTranscript {
    this.settle();
    const emulator = this.#emulator;
    const redact = (screen: Screen): Screen => this.redactScreen(screen);
    const picture = emulator.picture('active', redact);
    const { carry } = this.#redactRows(emulator.normalScreen());
    return {
      picture,
      beneath: picture.alternate ? emulator.picture('normal', redact) : undefined,
      modes: emulator.modes,
      hidden: emulator.hidden,
      carry: carry && renderLine(carry),
      scrolled: emulator.scrolled,
      held: this.#decoder.save(),
      redaction: this.#redactor.state,
      shownAgain: this.journal.shownAgain,
    };
  }

  /** The snapshot does not reach back to the end of the log. Unless it starts where the screen did, mark that. */
  #markBreak(shown: readonly Line[], { depth }: Snapshot, reason: string): void {
    const last = this.journal.notYetLogged(this.#unfinishedLines());
    const hadLines = this.journal.recent.some((line) => line.text !== '');
    const written = last.filter((line) => squeeze(line.text) !== '');
    const screenGone = written.length > 1 && linesMissingFrom(shown, written).length === written.length;
    if (!hadLines && !screenGone && depth === 'all') return;
    this.journal.addVanished(last, shown);
    this.journal.gap(reason);
  }

  #load(state: TerminalState, carry: Line | undefined): void {
    this.#screen = undefined;
    this.#decoder = new StreamDecoder();
    this.#emulator.load(state, carry);
  }

  #wiping(sure: boolean): void {
    this.settle();
    if (this.repaints || !sure) {
      this.journal.beginRepaint(this.#unfinishedLines());
      return;
    }
    for (const line of this.#emulator.unfinishedLines()) this.journal.add(this.#redact(line));
    this.journal.shownAgain = [];
  }

  #unfinishedLines(): Line[] {
    const redactor = new Redactor(this.#redactor.state);
    return this.#emulator.unfinishedLines().map((line) => redactor.line(line, this.#emulator.cols));
  }

  #redact(line: Line): Line {
    return this.#redactor.line(line, this.#emulator.cols);
  }

  #redactRows({ rows, cols, alternate }: Screen): ReturnType<Redactor['rows']> {
    if (alternate) return new Redactor().rows(rows, cols);
    return new Redactor(this.#redactor.state).rows(rows, cols, this.#emulator.carry);
  }
}
