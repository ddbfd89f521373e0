import type { Book } from '../book.ts';
import { type Call, tokensOf } from '../call.ts';
import { DAY_MS } from '../days.ts';
import type { Owners } from '../owners.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import type { CallLog, Surroundings, UsageSource } from './source.ts';

/** By the name of the agent's adapter. */
export const SOURCES: ReadonlyMap<string, UsageSource> = new Map(
  Object.entries({ claude, codex, gemini, opencode }),
);

/** One for each account or home that an agent is run with. */
const MAX_ROOTS = 16;
const MAX_REMEMBERED = 100_000;
/** All that the name of Gemini CLI's file has of its session's id. */
const ID_START = 8;

interface Progress {
  /** Set once the log has been read to its end. */
  readonly version?: string;
  readonly cursor: unknown;
}

export interface ReaderParts {
  readonly book: Book;
  readonly owners: Pick<Owners, 'inTaskFolder'>;
  /** The relay's own, which tell where the agents keep their transcripts by default. */
  readonly surroundings: Surroundings;
  readonly stopping: AbortSignal;
}

/** Takes what is new in the agents' transcripts into the book. Only one reading may run at a time. */
export class Reader {
  readonly #parts: ReaderParts;
  readonly #seen = new Map<string, Pick<CallLog, 'version' | 'modifiedAt'>>();

  constructor(parts: ReaderParts) {
    this.#parts = parts;
  }

  /** An agent may keep its transcripts elsewhere than the relay would look. */
  learn(agent: string, surroundings: Surroundings): void {
    const root = SOURCES.get(agent)?.rootOf(surroundings);
    if (!root || this.#rootsOf(agent).includes(root)) return;
    this.#parts.book.notes.set(`roots of ${agent}`, [...this.#learntRoots(agent), root].slice(-MAX_ROOTS));
  }

  /** Given `sessions`, it passes over any other transcript that had rested for a day when it was last seen. */
  async read(agent: string, sessions?: readonly string[]): Promise<void> {
    const isWanted = (key: string): boolean =>
      !sessions ||
      Date.now() - (this.#seen.get(key)?.modifiedAt ?? Date.now()) < DAY_MS ||
      sessions.some((session) => key.includes(session.slice(0, ID_START)));
    const faults: unknown[] = [];
    for (const root of this.#rootsOf(agent)) {
      const logs = (await SOURCES.get(agent)?.logsIn(root, isWanted)) ?? [];
      // A parent before its fork, so that the calls which they share are the parent's.
      for (const log of logs.sort((a, b) => a.createdAt - b.createdAt)) {
        this.#parts.stopping.throwIfAborted();
        await this.#readLog(agent, log).catch((error) => faults.push(error));
      }
    }
    if (faults.length > 0) throw faults[0];
  }

  async #readLog(agent: string, log: CallLog): Promise<void> {
    const { book, stopping } = this.#parts;
    const { key, version, modifiedAt } = log;
    if (version && this.#seen.get(key)?.version === version) return;
    const note = `read:${key}`;
    const stored = book.notes.get<Progress>(note);
    if (modifiedAt >= book.calls.horizon && !(version && stored?.version === version)) {
      let cursor = stored?.cursor;
      for await (const slice of log.read(cursor)) {
        stopping.throwIfAborted();
        await book.add(slice.calls.filter(isNotOvertaken).map((call) => this.#owned(agent, call)));
        if (slice.cursor !== cursor) book.notes.set(note, { cursor: slice.cursor });
        cursor = slice.cursor;
      }
      if (version) book.notes.set(note, { cursor, version });
    }
    if (this.#seen.size >= MAX_REMEMBERED) this.#seen.clear();
    this.#seen.set(key, { version, modifiedAt });
  }

  #owned(agent: string, call: Call): Call {
    return { ...call, agent, ...this.#parts.owners.inTaskFolder(call.folder ?? '', call.at) };
  }

  #rootsOf(agent: string): string[] {
    const usual = SOURCES.get(agent)?.rootOf(this.#parts.surroundings);
    return usual ? [usual, ...this.#learntRoots(agent)] : [];
  }

  #learntRoots(agent: string): string[] {
    return this.#parts.book.notes.get<string[]>(`roots of ${agent}`) ?? [];
  }
}

/** Most messages come several times in a row, and each sighting would cost a query. */
function isNotOvertaken(call: Call, index: number, calls: readonly Call[]): boolean {
  const next = calls[index + 1];
  return next?.id !== call.id || tokensOf(next) < tokensOf(call);
}
