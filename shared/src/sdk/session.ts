import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BeckonError } from './error.ts';
import { EventQueue } from './event-queue.ts';
import { type AnswerTo, answerOf, promptOf, type Question } from './question.ts';
import { Relay, type RelayOptions } from './relay.ts';

const HEARTBEAT_MS = 20_000;
const HOLD_SECONDS = 25;
const RETRY_MS = 250;
const CONNECT_TIMEOUT_MS = 5000;
/** How long an end waits for a relay that is restarting, and how long it is still tried if the process lives on. */
const END_WAIT_MS = 3000;
const END_RETRIES_MS = 10 * 60_000;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `PENDING` says that it waits for something that cannot be answered from Beckon. `DONE` is a finished turn. */
export type State = 'WORKING' | 'PENDING' | 'IDLE' | 'ERROR' | 'DONE';

export interface SessionOptions extends RelayOptions {
  /** By default a random one. */
  readonly id?: string;
  /** The program that reports. */
  readonly source?: string;
  /** Sessions are grouped by repository. By default the working folder. */
  readonly repoPath?: string;
  readonly agent?: string;
  readonly title?: string;
  readonly meta?: Readonly<Record<string, string | number | undefined>>;
}

export interface Ending {
  /** Any but 0 shows as an error. */
  readonly exitCode?: number;
  readonly lastLines?: readonly string[];
  /** The end is no news: it shows neither as finished nor as an error. */
  readonly quiet?: boolean;
}

/** One agent or script, as a pane in Beckon. It appears with its first report or question. */
export class Session {
  readonly id: string;

  readonly #relay: Relay;
  readonly #queue: EventQueue;
  readonly #about: object;
  readonly #ending = new AbortController();
  #state: State = 'WORKING';
  #details: string | undefined;
  #prompt: object | undefined;
  #lastEventAt = 0;
  #heartbeat: NodeJS.Timeout | undefined;
  #questions: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions = {}) {
    const { id = randomUUID(), source = 'script', repoPath = process.cwd(), agent, title, meta } = options;
    this.id = id;
    this.#relay = new Relay(options);
    this.#queue = new EventQueue(this.#relay);
    const pid = this.#relay.isLocal ? process.pid : undefined;
    this.#about = {
      source,
      sessionId: id,
      repoPath,
      pid,
      startedAt: Date.now(),
      meta: { agent, title, ...meta },
    };
  }

  /**
   * Resolves to whether the relay has it. If none could be reached, it is sent as soon as one can.
   * Rejects only if the relay refuses it. An open question stays open.
   */
  async report(state: State, details?: string): Promise<boolean> {
    if (this.#ending.signal.aborted) return false;
    this.#state = state;
    this.#details = details;
    const failure = await this.#tell();
    if (failure?.code === 'refused') throw failure;
    return !failure;
  }

  /** Waits for a person's answer. A session shows one question at a time, so further ones wait their turn. */
  async ask<const Asked extends Question>(question: Asked): Promise<AnswerTo<Asked>> {
    question.signal?.throwIfAborted();
    const { signal, release } = this.#signalFor(question);
    const asking = this.#questions.then(() => this.#put(question, signal));
    const earlier = this.#questions;
    this.#questions = asking.catch(() => {});
    try {
      // Only the wait for its turn is cut short: a question that is open is withdrawn first.
      await Promise.race([earlier, new Promise((resolve) => signal.addEventListener('abort', resolve))]);
      signal.throwIfAborted();
      return answerOf(question, await asking);
    } finally {
      release();
    }
  }

  /** Withdraws any question, and closes the pane. Resolves to whether the relay has heard of it. */
  async end({ exitCode = 0, lastLines, quiet }: Ending = {}): Promise<boolean> {
    if (this.#ending.signal.aborted) return false;
    this.#ending.abort(new BeckonError('ended', 'The session has ended.'));
    clearInterval(this.#heartbeat);
    await this.#questions;
    const isQuietAndUnknown = quiet && !this.#queue.wasHeard;
    if (!this.#heartbeat && (quiet || exitCode === 0)) return true;
    this.#queue.giveUpAfter(isQuietAndUnknown ? 0 : END_RETRIES_MS);
    const failure = await this.#queue.post('v1/tasks/done', { taskId: this.id, exitCode, lastLines, quiet });
    const deadline = performance.now() + (this.#queue.wasHeard ? END_WAIT_MS : 0);
    while (!this.#queue.isEmpty && performance.now() < deadline) await sleep(RETRY_MS);
    return this.#queue.isEmpty && failure?.code !== 'refused';
  }

  async #put(question: Question, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const promptId = randomUUID();
    this.#prompt = promptOf(question, promptId);
    try {
      const selection = await this.#awaitAnswer(promptId, question, signal);
      this.#prompt = undefined;
      await this.#queue.post('v1/events', { ...this.#about, event: 'PROMPT_ACK', promptId, selection });
      if (!this.#ending.signal.aborted) void this.#tell();
      return selection;
    } catch (error) {
      this.#prompt = undefined;
      if (!this.#ending.signal.aborted) await this.#tell();
      throw error;
    }
  }

  /** The question is reported before every wait, since a relay that has restarted may not know of it. */
  async #awaitAnswer(promptId: string, question: Question, signal: AbortSignal): Promise<string> {
    const query = new URLSearchParams({ sessionId: this.id, promptId, wait: String(HOLD_SECONDS) });
    const { connectTimeoutMs = CONNECT_TIMEOUT_MS, timeoutMs = Number.POSITIVE_INFINITY } = question;
    // Just before the time-out, so that a relay which is not there is not taken for a person who is not.
    const deadline = performance.now() + Math.min(connectTimeoutMs, timeoutMs - 2 * RETRY_MS);
    for (;;) {
      const untold = await this.#tell();
      const hasNoRelay = !this.#queue.wasHeard && performance.now() >= deadline;
      if (untold && (untold.code === 'refused' || hasNoRelay)) throw untold;
      if (!untold) {
        const answer = await this.#relay
          .call<{ selection: string }>(`v1/answers?${query}`, {
            timeoutMs: (HOLD_SECONDS + 10) * 1000,
            signal,
          })
          .catch((error: BeckonError) => {
            if (error.code === 'refused' && error.status !== 404) throw error;
          });
        if (answer) return answer.selection;
      }
      await sleep(RETRY_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  #tell(): Promise<BeckonError | undefined> {
    this.#heartbeat ??= setInterval(() => this.#queue.isEmpty && this.#tell(), HEARTBEAT_MS).unref();
    // Never earlier than the one before, whatever the clock does.
    this.#lastEventAt = Math.max(Date.now(), this.#lastEventAt + 1);
    const [prompt, lastEventAt, details] = [this.#prompt, this.#lastEventAt, this.#details];
    const event = { ...this.#about, state: prompt ? 'PENDING' : this.#state, details, prompt, lastEventAt };
    // A question that waited for the relay must not show after it was withdrawn, nor pile up.
    const isVoid = (): boolean =>
      prompt !== this.#prompt || (lastEventAt !== this.#lastEventAt && details === this.#details);
    return this.#queue.post('v1/events', event, prompt && isVoid);
  }

  /** Aborts with the question's own signal, at its time-out, and at the session's end. */
  #signalFor({ signal, timeoutMs }: Question): { signal: AbortSignal; release(): void } {
    const controller = new AbortController();
    const causes = [this.#ending.signal, ...(signal ? [signal] : [])];
    const follow = (): void => {
      const cause = causes.find(({ aborted }) => aborted);
      if (cause) controller.abort(cause.reason);
    };
    const timeOut = (): void => controller.abort(new BeckonError('timeout', 'Nobody answered in time.'));
    const timer =
      timeoutMs === undefined ? undefined : setTimeout(timeOut, Math.min(timeoutMs, LONGEST_TIMER_MS));
    for (const cause of causes) cause.addEventListener('abort', follow);
    follow();
    return {
      signal: controller.signal,
      release() {
        clearTimeout(timer);
        for (const cause of causes) cause.removeEventListener('abort', follow);
      },
    };
  }
}

/** Asks one question, in a session of its own. */
export async function ask<const Asked extends Question>(
  question: Asked,
  options?: SessionOptions,
): Promise<AnswerTo<Asked>> {
  const session = new Session(options);
  try {
    return await session.ask(question);
  } finally {
    await session.end({ quiet: true });
  }
}
