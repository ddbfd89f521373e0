import type { IncomingHttpHeaders } from 'node:http';
import type { RelayParts } from '../cli/relay-parts.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import type { Spender } from '../usage/api.ts';
import type { StoredKey } from './keys.ts';

/** Claude Code's, Codex's, and that of older releases of Codex. Each holds the id that the transcript has too. */
const SESSION_HEADERS = ['x-claude-code-session-id', 'session-id', 'session_id'];
const SESSION_ID = /^\w[\w.-]{0,199}$/;
const KNOWN_AGENT = /^(claude|codex|opencode)/;

type Parts = Pick<RelayParts, 'core' | 'launch' | 'tasks'>;

/** Tells whose call it is. The key decides, and the caller's own word only fills in what that leaves open. */
export class Spenders {
  readonly #parts: Parts;
  /** By task. */
  readonly #projects = new Map<string, string | undefined>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.tasks.subscribe((event) => {
      if (event.event === 'task_removed') this.#projects.delete(event.id);
      else this.#projects.set(event.id, event.project ?? undefined);
    });
  }

  of(key: StoredKey, headers: IncomingHttpHeaders): Spender {
    const { core, launch } = this.#parts;
    const session = SESSION_HEADERS.map((name) => headers[name]?.toString()).find(
      (id) => id && SESSION_ID.test(id),
    );
    const uid = key.uid ?? (session && !key.project ? launch.sessions.paneOf(session) : undefined);
    const task = paneOrNothing(core, uid)?.task;
    return {
      agent: key.agent ?? KNOWN_AGENT.exec(headers['user-agent'] ?? '')?.[0] ?? key.name,
      uid,
      session,
      task,
      project: key.project ?? (task && this.#projectOf(task)),
    };
  }

  #projectOf(task: string): string | undefined {
    if (!this.#projects.has(task))
      for (const { id, project } of this.#parts.tasks.list()) this.#projects.set(id, project ?? undefined);
    return this.#projects.get(task);
  }
}
