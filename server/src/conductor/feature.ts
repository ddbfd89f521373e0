import type { Pane } from '@beckon/shared/protocol/pane';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { Router } from '../http/router.ts';
import type { ConductorApi } from './api.ts';
import type { Conductor } from './conductor.ts';
import { conductorRoutes, toolRoutes } from './routes.ts';

type ReplyListener = Parameters<ConductorApi['onReply']>[0];

/** Stands for the conductor, whose code is loaded when it is first asked for. It exists before the core, to decorate panes. */
export class ConductorFeature implements ConductorApi {
  readonly #listeners = new Set<ReplyListener>();
  #parts: RelayParts | undefined;
  #loading: Promise<Conductor> | undefined;
  #conductor: Conductor | undefined;

  async start(parts: RelayParts): Promise<void> {
    this.#parts = parts;
    // It should run, or has a pane that is yet to be closed.
    if (!hasStored(parts, 'launch')) return;
    const { uid } = await this.#load();
    if (uid) parts.core.panes.refresh(uid);
  }

  get routes(): Router {
    return conductorRoutes(() => this.#load(), this.#started.settings.input);
  }

  /** They take the conductor's own token. */
  get openRoutes(): Router {
    return toolRoutes(() => this.#conductor);
  }

  get isRunning(): boolean {
    return this.#conductor?.isRunning ?? false;
  }

  /** It should run, or has failed. Asking loads no code. */
  get isInUse(): boolean {
    return hasStored(this.#started, 'failure');
  }

  /** Its turns and its crashes are in its log, and no news of a pane. */
  decorate(pane: Pane): Pane {
    if (pane.uid !== this.#conductor?.lastUid) return pane;
    const role = pane.uid === this.#conductor.uid ? 'conductor' : undefined;
    const status = pane.exit_code === undefined ? pane.status : 'exited';
    return { ...pane, role, status, detail: pane.detail === 'complete' ? null : pane.detail };
  }

  async message(request: Parameters<ConductorApi['message']>[0], device: string): Promise<void> {
    (await this.#load()).message(request, device);
  }

  onReply(listener: ReplyListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Call it after the launching has been stopped. */
  async stop(): Promise<void> {
    await (await this.#loading)?.stop();
  }

  get #started(): RelayParts {
    if (!this.#parts) throw new Error('The conductor is used before its start.');
    return this.#parts;
  }

  #load(): Promise<Conductor> {
    const parts = this.#started;
    const replied: ReplyListener = (reply) => {
      // Not within the transaction that stores it.
      for (const listener of this.#listeners) setImmediate(listener, reply);
    };
    this.#loading ??= Promise.all([import('./conductor.ts'), parts.launch.load()]).then(
      ([{ Conductor }, launching]) => {
        this.#conductor = new Conductor(parts, launching, replied);
        return this.#conductor;
      },
    );
    return this.#loading;
  }
}

/** Whether it is wanted, or its state has that field. */
function hasStored({ database }: RelayParts, field: 'launch' | 'failure'): boolean {
  if (!database.get("SELECT 1 FROM schema_versions WHERE subject = 'conductor'")) return false;
  const query = "SELECT 1 FROM conductor_state WHERE json ->> 'isWanted' OR json ->> ? IS NOT NULL";
  return database.get(query, field) !== undefined;
}
