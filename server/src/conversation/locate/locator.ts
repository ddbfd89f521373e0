import { stripVTControlCharacters } from 'node:util';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Core, PaneSession } from '../../core.ts';
import { ARCHIVES } from '../agents/archives.ts';
import { LOCAL_DISK } from '../disk.ts';
import { FarDisk } from '../far-disk.ts';
import type { AgentProcess, Candidate, Transcript } from '../transcript.ts';
import { lettersOf, outweighs, type Sighting, sight, withMessage } from './evidence.ts';
import { agentProcess } from './process.ts';

export type Location = Candidate | 'none' | 'unsure';
export type PaneReader = {
  panes: Pick<Core['panes'], 'get' | 'session'>;
  logs: Pick<Core['logs'], 'read'>;
  sources: Pick<Core['sources'], 'shell'>;
};

/** How much of the log stands in for a screen that a dialog or a command's output has filled. */
const LOG_LINES = 200;

interface Sighted {
  readonly candidate: Candidate;
  readonly sighting: Sighting;
}

/** What the screen once proved. It holds while the screen proves nothing, for this process only. */
interface Proof {
  readonly pid: number | undefined;
  readonly key: string;
  /** The transcripts that it was told apart from. A fork made since is not among them. */
  readonly rivals: ReadonlySet<string>;
}

/**
 * Finds one pane's transcript. Being the newest in the folder is never enough, as another agent may work
 * there: either the process names its session, or its hooks do, or the pane shows the transcript's words.
 */
export class Locator {
  readonly #core: PaneReader;
  readonly #uid: string;
  #ends = new Map<string, Transcript>();
  #proof: Proof | undefined;

  constructor(core: PaneReader, uid: string) {
    this.#core = core;
    this.#uid = uid;
  }

  async locate(): Promise<Location> {
    const { far, ...here } = this.#core.panes.session(this.#uid);
    const session = far ? { ...here, pid: far.pid } : here;
    const archive = ARCHIVES.get(session.agent ?? '');
    if (!archive) return 'none';
    if (session.pid && session.pid !== this.#proof?.pid) this.#proof = undefined;

    const process = await agentProcess(
      session,
      far ? new FarDisk(far.source, this.#core.sources) : LOCAL_DISK,
    );
    const current = await archive.current?.(process);
    if (current) {
      this.#proof = current.candidate && { pid: session.pid, key: current.candidate.key, rivals: new Set() };
      return current.candidate ?? 'none';
    }

    // A reported path is never opened. Its session is looked up among the agent's own transcripts.
    const found = await archive.candidates(process, session.sessionId);
    const candidates = [...new Map(found.map((one) => [one.key, one])).values()];
    const reported = candidates.find(({ sessionId }) => sessionId === session.sessionId);
    await this.#readEnds(candidates);
    const location = this.#judge(candidates, process, session);
    if (location !== 'none' && location !== 'unsure') return location;
    return reported && !archive.misreports ? reported : location;
  }

  #judge(
    candidates: readonly Candidate[],
    process: AgentProcess,
    { pid, lastMessage }: PaneSession,
  ): Location {
    const pane = this.#core.panes.get(this.#uid);
    const { screen, lines } = this.#core.logs.read(this.#uid, { limit: LOG_LINES });
    const proven = candidates.find(({ key }) => key === this.#proof?.key);

    let sighted = this.#sight(candidates, screen, pane);
    // An agent at rest shows its last words, so without them it has started afresh.
    const isAtRest = pane.composer && pane.status === 'idle' && pane.draft === undefined;
    if (sighted.length === 0 && isAtRest) return 'none';
    const known = candidates.find(({ isHeld }) => isHeld) ?? proven;
    if (sighted.length === 0 && known) return known;
    if (sighted.length === 0) sighted = this.#sight(candidates, [...lines, ...screen], pane);
    if (sighted.length === 0) return 'none';

    const leaders = leadersOf(withMessage(sighted, lastMessage), process.startedAt);
    const [winner] = leaders;
    if (winner && (leaders.length === 1 || winner.isHeld)) {
      const rivals = candidates.filter(({ key }) => this.#ends.get(key)?.history.all().length);
      this.#proof = { pid, key: winner.key, rivals: new Set(rivals.map(({ key }) => key)) };
      return winner;
    }
    const isSettled = leaders.every(({ key }) => this.#proof?.rivals.has(key));
    return proven && leaders.includes(proven) && isSettled ? proven : 'unsure';
  }

  #sight(candidates: readonly Candidate[], lines: readonly string[], { cwd, draft = '' }: Pane): Sighted[] {
    const letters = lettersOf(stripVTControlCharacters(lines.join('\n')));
    return candidates.flatMap((candidate) => {
      const entries = (this.#ends.get(candidate.key)?.history.all() ?? []).map(({ entry }) => entry);
      const sighting = sight(entries, letters, lettersOf(cwd + draft));
      return sighting ? [{ candidate, sighting }] : [];
    });
  }

  async #readEnds(candidates: readonly Candidate[]): Promise<void> {
    this.#ends = new Map(candidates.map((one) => [one.key, this.#ends.get(one.key) ?? one.open('end')]));
    for (const transcript of this.#ends.values()) await transcript.refresh();
  }
}

/** Those that no other outweighs. Among equals, one that is older than the process gives way. */
function leadersOf(sighted: readonly Sighted[], startedAt: number): Candidate[] {
  const unbeaten = sighted.filter((one) => !sighted.some((other) => outweighs(other.sighting, one.sighting)));
  const leaders = unbeaten.map(({ candidate }) => candidate);
  const written = leaders.filter(({ modifiedAt }) => modifiedAt >= startedAt);
  return written.length > 0 ? written : leaders;
}
