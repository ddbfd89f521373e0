import type { Pane } from '@beckon/shared/protocol/pane';
import type { PaneSession } from '../core.ts';
import type { Desk, Ending } from '../sources/source.ts';
import type { Database } from '../store/database.ts';

const SCHEMA = ['CREATE TABLE panes (uid TEXT PRIMARY KEY, record TEXT NOT NULL)'];

/** What says which pane this is, to a person. */
export type PaneLabels = Pick<
  Pane,
  | 'pane_id'
  | 'source'
  | 'remote'
  | 'session'
  | 'window'
  | 'window_index'
  | 'cwd'
  | 'branch'
  | 'command'
  | 'agent'
  | 'session_id'
>;

/** The session that an agent last named, for as long as that agent has the pane. */
export interface Reported {
  readonly job: string;
  readonly agent: string;
  readonly session: Pick<PaneSession, 'sessionId' | 'transcriptPath'>;
}

/** What is kept of a pane beside its log. It holds none of its output. */
export interface PaneRecord {
  readonly uid: string;
  readonly instance: string;
  readonly startedAt: number;
  /** Its source was added for one run only, so the next run forgets it. */
  readonly transient: boolean;
  labels: PaneLabels;
  name: string | null;
  muted: boolean;
  reported?: Reported;
  endedAt?: number;
  exitCode?: number;
  /** Of its ending, until that is seen. */
  news?: Ending['news'];
  desk?: Desk;
  /** The user dismissed it, though tmux still lists it as a dead pane. */
  dismissed?: boolean;
}

export class PaneStore {
  readonly #database: Database;

  constructor(database: Database) {
    database.migrate('panes', SCHEMA);
    this.#database = database;
  }

  /** Oldest first. */
  all(): PaneRecord[] {
    const rows = this.#database.all<{ record: string }>('SELECT record FROM panes ORDER BY rowid');
    return rows.map(({ record }) => JSON.parse(record));
  }

  save(record: PaneRecord): void {
    const upsert = 'INSERT INTO panes VALUES (?, ?) ON CONFLICT (uid) DO UPDATE SET record = excluded.record';
    this.#database.run(upsert, record.uid, JSON.stringify(record));
  }

  remove(uid: string): void {
    this.#database.run('DELETE FROM panes WHERE uid = ?', uid);
  }
}
