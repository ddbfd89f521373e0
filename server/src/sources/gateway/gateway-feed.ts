import type { Selected } from '@beckon/shared/protocol/gateway';
import type { Reading } from '../../detect/reading.ts';
import { RelayError } from '../../relay-error.ts';
import { redactText } from '../../terminal/redact.ts';
import { isRunning } from '../is-running.ts';
import type { Ending, Feed, Glance, PaneFacts, Sight, Sink, SourceListener } from '../source.ts';
import { closingLines, factsOf, newLines, readingOf } from './facts.ts';
import { advanced, described, isEcho, isLate, type Report, type Session } from './session.ts';
import type { SessionStore } from './session-store.ts';
import { type Wait, Waiters } from './waiters.ts';

const SILENT_AFTER_MS = 60_000;
/** Its last word may come from a wrapper, just after the process has gone. */
const SILENT_WITHOUT_PROCESS_MS = 3000;
export const FORGOTTEN_AFTER_MS = 24 * 60 * 60_000;
const NO_TERMINAL = { input: 'none' } as const;

export const SESSION_ENDED = 'This session has ended.';

export interface FeedContext {
  readonly store: SessionStore;
  /** A full disk must not keep a question from being shown, so this only warns of a failure. */
  tryTo(work: () => void): void;
  abandon(feed: GatewayFeed): void;
}

/** One open session of a reporter, as a pane. */
export class GatewayFeed implements Feed {
  session: Session;
  facts: PaneFacts;

  readonly #context: FeedContext;
  readonly #waiters = new Waiters();
  #sink: Sink | undefined;
  #reading: Reading;
  /** By a clock that stands still while the machine sleeps. */
  #heardAt = performance.now();
  /** A closed question that was reported again. It was meant, if its answer is then waited for. */
  #echo: Report | undefined;

  constructor(session: Session, context: FeedContext) {
    this.session = session;
    this.facts = factsOf(session);
    this.#reading = readingOf(session);
    this.#context = context;
  }

  branchOf(): Promise<null> | undefined {
    return this.session.confinedTo ? Promise.resolve(null) : undefined;
  }

  get isSilent(): boolean {
    return this.session.silentSince !== undefined;
  }

  show(listener: SourceListener): void {
    this.#sink = listener.found(this);
    this.#sink?.setReachable(this.#isReachable);
    this.#sink?.ready();
  }

  /** Gives whether it counted. */
  report(report: Report): boolean {
    const session = this.#heard();
    const isOld = isLate(session, report);
    const isRepeat = !isOld && isEcho(session, report);
    if (!isOld && report.state) this.#echo = isRepeat ? report : undefined;
    if (isOld || isRepeat) {
      this.change(session);
      return false;
    }
    const pid = report.pid ? localProcess(report.pid) : session.pid;
    this.change({ ...advanced(described(session, report), report), pid });
    return true;
  }

  async answer(wait: Wait): Promise<Selected | undefined> {
    const echo = this.#echo?.prompt?.id === wait.promptId ? this.#echo : undefined;
    if (echo) this.#echo = undefined;
    const answered = this.#waiters.add(wait);
    this.change(echo ? advanced(this.#heard(), echo) : this.#heard());
    try {
      return await answered;
    } finally {
      this.#heardAt = performance.now();
    }
  }

  change(session: Session): void {
    const before = this.session;
    const { answer } = session;
    const isFetched = this.#waiters.serve(session);
    this.session = isFetched && answer ? { ...session, answer: { ...answer, wasFetched: true } } : session;
    this.#context.tryTo(() => this.#context.store.save(this.session));
    this.facts = factsOf(session);
    this.#reading = readingOf(session);
    this.log(newLines(before, session));
    this.#sink?.readAgain();
    this.#sink?.factsChanged();
    // Only once it is read, or a question that has gone meanwhile would show for a moment.
    setImmediate(() => this.#sink?.setReachable(this.#isReachable));
  }

  /** Stored at once, since no reporter sends it again. */
  log(lines: readonly string[]): void {
    if (lines.length === 0) return;
    const bytes = Buffer.from(`${lines.join('\n')}\n`.replaceAll('\n', '\r\n'));
    this.#context.tryTo(() => {
      this.#sink?.output(bytes, { stream: this.facts.instance, segment: 0, offset: 0 });
      this.#sink?.store();
    });
  }

  checkForLife(): void {
    const { pid, silentSince } = this.session;
    if (silentSince !== undefined) {
      if (Date.now() - silentSince > FORGOTTEN_AFTER_MS) this.#context.abandon(this);
      return;
    }
    const withProcess = pid && isRunning(pid) ? FORGOTTEN_AFTER_MS : SILENT_WITHOUT_PROCESS_MS;
    const hasLapsed = performance.now() - this.#heardAt > (pid ? withProcess : SILENT_AFTER_MS);
    if (hasLapsed && this.#waiters.isEmpty)
      this.change({ ...this.session, pid: undefined, silentSince: Date.now() });
  }

  dismiss(): void {
    if (this.isSilent) this.#context.abandon(this);
  }

  close(ending?: Ending, lastLines: readonly string[] = []): void {
    this.log([...closingLines(this.session), ...lastLines]);
    this.#waiters.release(new RelayError('not_waiting', SESSION_ENDED));
    this.#sink?.closed(ending);
    this.#sink = undefined;
  }

  releaseWaiters(): void {
    this.#waiters.release();
  }

  stop(): void {
    this.releaseWaiters();
    this.#sink = undefined;
  }

  drain(): boolean {
    return true;
  }

  consumed(): void {}

  glance(): Glance {
    return { job: '', tty: NO_TERMINAL, told: this.#reading };
  }

  async inspect(): Promise<Sight | undefined> {
    if (!this.#sink) return undefined;
    const { prompt } = this.session;
    return {
      ...this.glance(),
      facts: this.facts,
      streamed: false,
      canKillLine: false,
      rowsAbove: 0,
      takesAnswersOnly: true,
      type: async ([keystroke], { promptId }) => {
        const isOpen = this.#sink && prompt && prompt === this.session.prompt;
        if (!isOpen || !promptId || !keystroke || !('text' in keystroke)) return false;
        const selection = keystroke.text;
        const isSecret = prompt.secret || redactText(selection) !== selection;
        const answered = { ...this.session, answer: { promptId, selection, isSecret } };
        this.#context.store.saveDurably(answered);
        this.change(answered);
        return true;
      },
    };
  }

  /** After its last word, silence is no fault. */
  get #isReachable(): boolean {
    return !this.isSilent || this.session.state === 'DONE' || this.session.state === 'ERROR';
  }

  #heard(): Session {
    this.#heardAt = performance.now();
    return { ...this.session, silentSince: undefined };
  }
}

/** A reporter in a container or on another machine names a process that means nothing here. */
function localProcess(pid: number): number | undefined {
  return pid > 1 && isRunning(pid) ? pid : undefined;
}
