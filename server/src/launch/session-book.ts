import type { AgentSession } from '@beckon/shared/protocol/agents';
import type { Pane } from '@beckon/shared/protocol/pane';
import { hasEnded } from '@beckon/shared/ui/pane-words';
import type { Core } from '../core.ts';
import type { Database } from '../store/database.ts';
import { paneOrNothing } from './pane-or-nothing.ts';

const MAX_KEPT = 200;
/** An agent writes its transcript a moment after it draws. */
const LOOK_AFTER_MS = 1000;
/** An id goes onto a command line, and any program can claim one. */
const SESSION_ID = /^\w[\w.-]{0,199}$/;

interface Stored extends Omit<AgentSession, 'running'> {
  /** The pane was opened for it, and ends with it. */
  readonly isOwnPane?: boolean;
}

/** Remembers the agents' own ids for their sessions, which cannot be looked up once an agent has ended. */
export class SessionBook {
  readonly #core: Core;
  readonly #database: Database;
  /** By pane: the moment of its work that was last looked at. */
  readonly #seen = new Map<string, { moment: string; timer: NodeJS.Timeout }>();
  readonly #unsubscribe: () => void;
  #isStopped = false;

  constructor(core: Core, database: Database, warn: (message: string) => void) {
    this.#core = core;
    this.#database = database;
    const follow = ({ uid, agent, source, status, turn_id }: Pane): void => {
      const moment = `${turn_id} ${status === 'idle'}`;
      if (!agent || source === 'gateway' || this.#seen.get(uid)?.moment === moment) return;
      this.#forget(uid);
      const look = () => this.look(uid).catch((error: Error) => warn(`a session's id: ${error.message}`));
      this.#seen.set(uid, { moment, timer: setTimeout(look, LOOK_AFTER_MS).unref() });
    };
    this.#unsubscribe = core.subscribe((event) => {
      if (event.event === 'pane_update') follow(event);
      if (event.event === 'pane_removed') this.#forget(event.uid);
    });
    try {
      for (const pane of core.panes.list()) follow(pane);
    } catch (error) {
      // A damaged log must not end the start: the relay mends it once it is up.
      warn(`the sessions' ids: ${(error as Error).message}`);
    }
  }

  list(): AgentSession[] {
    const rows = this.#database.all<{ json: string }>('SELECT json FROM agent_sessions ORDER BY rowid DESC');
    const taken = new Set<string>();
    return rows.map(({ json }) => {
      const { isOwnPane, ...stored }: Stored = JSON.parse(json);
      const pane = paneOrNothing(this.#core, stored.uid);
      // A pane is in the newest of its sessions.
      const isThere = pane !== undefined && !hasEnded(pane) && (isOwnPane || pane.agent === stored.agent);
      const running = isThere && !taken.has(stored.uid);
      taken.add(stored.uid);
      return { ...stored, running };
    });
  }

  /** The `uid` of the pane that a session was last seen in. */
  paneOf(id: string): string | undefined {
    const row = this.#database.get<{ json: string }>('SELECT json FROM agent_sessions WHERE id = ?', id);
    return row && (JSON.parse(row.json) as Stored).uid;
  }

  /** Notes the pane's session as it is now, and gives the last that it is known to have had. */
  async look(uid: string): Promise<string | undefined> {
    const pane = paneOrNothing(this.#core, uid);
    const id = pane?.agent ? await this.#idOf(pane) : undefined;
    if (this.#isStopped) return id;
    if (pane?.agent && id && SESSION_ID.test(id)) {
      const { agent, cwd, name, title, window, summary, since, task, remote, source } = pane;
      this.note({
        session_id: id,
        agent,
        cwd,
        title: name || title || window,
        summary,
        at: since,
        uid,
        task,
        source: remote ? source : undefined,
      });
    }
    return this.list().find((session) => session.uid === uid)?.session_id;
  }

  note(session: Stored): void {
    const insert = 'INSERT OR REPLACE INTO agent_sessions VALUES (?, ?)';
    this.#database.run(insert, session.session_id, JSON.stringify(session));
    const newest = `SELECT rowid FROM agent_sessions ORDER BY rowid DESC LIMIT ${MAX_KEPT}`;
    this.#database.run(`DELETE FROM agent_sessions WHERE rowid NOT IN (${newest})`);
  }

  stop(): void {
    this.#isStopped = true;
    this.#unsubscribe();
    for (const uid of this.#seen.keys()) this.#forget(uid);
  }

  async #idOf(pane: Pane): Promise<string | undefined> {
    // An old pane must not take a session back from the one that has resumed it.
    if (hasEnded(pane)) return this.#isKnown(pane.session_id) ? undefined : pane.session_id;
    const { Locator } = await import('../conversation/locate/locator.ts');
    const location = await new Locator(this.#core, pane.uid).locate().catch(() => 'none' as const);
    return typeof location === 'string' ? pane.session_id : location.sessionId;
  }

  #isKnown(id: string | undefined): boolean {
    return this.#database.get('SELECT 1 FROM agent_sessions WHERE id = ?', id ?? '') !== undefined;
  }

  #forget(uid: string): void {
    clearTimeout(this.#seen.get(uid)?.timer);
    this.#seen.delete(uid);
  }
}
