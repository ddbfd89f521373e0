import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import { agentProcess } from '../../conversation/locate/process.ts';
import type { Core } from '../../core.ts';
import { paneOrNothing } from '../../launch/pane-or-nothing.ts';
import type { SessionBook } from '../../launch/session-book.ts';
import { Queues } from '../../tasks/queues.ts';
import type { Book } from '../book.ts';
import type { Chores } from '../chores.ts';
import { type Reader, SOURCES } from './reader.ts';

/** An agent writes its transcript a moment after it draws, and on a busy machine later still. */
const LOOKS_AFTER_MS = [1000, 5000];
const WHILE_WORKING_MS = 10_000;
/** So often at most, the transcripts that have long rested are looked at too. */
const THOROUGH_EVERY_MS = 60_000;

export interface WatcherParts {
  readonly core: Pick<Core, 'panes'>;
  readonly sessions: Pick<SessionBook, 'look'>;
  readonly book: Book;
  readonly reader: Reader;
  readonly chores: Chores;
  /** No call is read before it, as its task would not be known. */
  readonly ready: Promise<void>;
}

interface Watched {
  readonly uid: string;
  agent: string;
  moment: string;
  isWorking: boolean;
  /** The times of the looks to come, by `performance.now()`. */
  looks: number[];
  /** The moment for which `session` and `since` were found. */
  located?: string;
  /** The last is the one that it is in. */
  sessions: string[];
  /** When its agent started. */
  since: number;
}

/** Decides when transcripts are read: while an agent works, just after, and on request. Never for an idle pane. */
export class Watcher {
  readonly #parts: WatcherParts;
  readonly #panes = new Map<string, Watched>();
  readonly #turns = new Queues();
  readonly #thoroughAt = new Map<string, number>();
  #isLooking = false;
  #catchingUp: Promise<void> | undefined;

  constructor(parts: WatcherParts) {
    this.#parts = parts;
  }

  paneChanged({ uid, agent, source, status, turn_id }: Pane): void {
    const known = this.#panes.get(uid);
    const name = agent && SOURCES.has(agent) ? agent : known?.agent;
    const moment = agent === name ? `${agent} ${status} ${turn_id}` : 'gone';
    if (!name || known?.moment === moment) return;
    const looks = LOOKS_AFTER_MS.map((afterMs) => performance.now() + afterMs);
    // A pane that keeps changing must not keep putting its look off.
    looks[0] = Math.min(...looks, ...(known?.looks ?? []));
    const now = {
      agent: name,
      moment,
      looks,
      isWorking: agent === name && status === 'running' && source !== 'gateway',
    };
    this.#panes.set(uid, Object.assign(known ?? { uid, sessions: [], since: 0 }, now));
    this.#plan();
  }

  paneRemoved(uid: string): void {
    this.#panes.delete(uid);
  }

  /** Reads what all the agents have written by now, in a pane or not. Callers share a reading that has not begun. */
  catchUp(): Promise<void> {
    this.#catchingUp ??= this.#inTurn(async () => {
      this.#catchingUp = undefined;
      for (const agent of SOURCES.keys()) await this.#read(agent, THOROUGH_EVERY_MS);
    });
    return this.#catchingUp;
  }

  #plan(): void {
    const next = Math.min(...[...this.#panes.values()].flatMap(({ looks }) => looks));
    if (this.#isLooking || !Number.isFinite(next)) return;
    this.#parts.chores.soon('a look at the agents', next - performance.now(), async () => {
      this.#isLooking = true;
      await this.#inTurn(() => this.#look());
      this.#isLooking = false;
      this.#plan();
    });
  }

  async #look(): Promise<void> {
    const { book, chores } = this.#parts;
    const now = performance.now();
    // Panes at work share one look, whenever each began.
    const due = [...this.#panes.values()].filter(
      ({ looks, isWorking }) => isWorking || (looks[0] ?? Infinity) <= now + 1,
    );
    for (const watched of due) {
      const later = watched.looks.filter((at) => at > now + 1);
      watched.looks = watched.isWorking ? [now + WHILE_WORKING_MS] : later;
      await chores.run('finding a session', () => this.#locate(watched));
    }
    for (const agent of new Set(due.map(({ agent }) => agent)))
      await this.#read(agent, 10 * THOROUGH_EVERY_MS);
    for (const watched of due) {
      for (const session of watched.sessions) await book.claim(watched.uid, session, watched.since);
      watched.sessions = watched.sessions.slice(-1);
    }
  }

  async #locate(watched: Watched): Promise<void> {
    const { core, sessions, reader } = this.#parts;
    const { uid, moment } = watched;
    const pane = paneOrNothing(core, uid);
    if (!pane || (watched.isWorking && watched.located === moment)) return;
    if (pane.agent === watched.agent && !hasEnded(pane) && !pane.remote) {
      const process = await agentProcess(core.panes.session(uid));
      reader.learn(watched.agent, process);
      watched.since = process.startedAt || watched.since;
    }
    const session = await sessions.look(uid);
    if (!session) return;
    watched.located = moment;
    if (watched.sessions.at(-1) !== session) watched.sessions.push(session);
  }

  #read(agent: string, thoroughEveryMs: number): Promise<void> {
    const now = performance.now();
    const isThorough = now - (this.#thoroughAt.get(agent) ?? -Infinity) >= thoroughEveryMs;
    if (isThorough) this.#thoroughAt.set(agent, now);
    const sessions = isThorough
      ? undefined
      : [...this.#panes.values()].flatMap((watched) => watched.sessions);
    return this.#parts.chores.run(`the transcripts of ${agent}`, () =>
      this.#parts.reader.read(agent, sessions),
    );
  }

  async #inTurn(work: () => Promise<void>): Promise<void> {
    await this.#parts.ready;
    await this.#turns.run('', () => this.#parts.chores.run('reading transcripts', work));
  }
}
