import type { ErrorCode } from '@beckon/shared/protocol/error-codes';
import type { AuditEntry } from '@beckon/shared/protocol/input';
import type { AuditFilter } from '../core.ts';
import type { Database, SqlValue } from '../store/database.ts';

const SCHEMA = [
  `CREATE TABLE replies (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     at TEXT NOT NULL, device TEXT NOT NULL, action TEXT NOT NULL,
     uid TEXT NOT NULL, pane_id TEXT NOT NULL, pane_name TEXT NOT NULL,
     reply_id TEXT NOT NULL, digest TEXT NOT NULL, binding INTEGER NOT NULL,
     prompt_id TEXT, prompt TEXT, context TEXT, value TEXT,
     state TEXT NOT NULL, reason TEXT, message TEXT
   );
   CREATE INDEX replies_by_id ON replies (reply_id);
   CREATE UNIQUE INDEX replies_once ON replies (reply_id) WHERE binding;
   CREATE INDEX replies_by_prompt ON replies (prompt_id) WHERE prompt_id IS NOT NULL;`,
];

/** Refusals are counted apart, so that a flood of them cannot push out the record of what was typed. */
const MAX_TYPED = 100_000;
export const MAX_REFUSED = 10_000;
/** Of a value, a context or a message. The digest covers the whole request all the same. */
const MAX_TEXT_LENGTH = 4000;

const AUDIT_COLUMNS =
  'id, at, device, action, uid, pane_id, pane_name, prompt, context, reply_id, value, state, reason, message';

export interface Entry extends Omit<AuditEntry, 'reason'> {
  /** A keyed hash of the request, which tells a repeat from another use of the same id. */
  readonly digest: string;
  /** 1 if this is the outcome of its reply id. 0 for a refusal that only the audit needs, such as a conflict. */
  readonly binding: 0 | 1;
  readonly prompt_id: string | null;
  readonly reason: ErrorCode | null;
}

export type NewEntry = Omit<Entry, 'id' | 'at'>;

function cut(text: string | null | undefined): string | null {
  return text?.slice(0, MAX_TEXT_LENGTH) ?? null;
}

/** Every input and every refusal. It keeps a reply from being typed twice, and is the audit log. */
export class Ledger {
  readonly #database: Database;

  constructor(database: Database) {
    database.migrate('replies', SCHEMA);
    this.#database = database;
    // The last run died between writing these and typing them, or just after.
    database.run("UPDATE replies SET state = 'unknown' WHERE state = 'sending'");
  }

  /** On the disk when it returns. */
  add(entry: NewEntry): void {
    const row = {
      ...entry,
      at: new Date().toISOString(),
      context: cut(entry.context),
      value: cut(entry.value),
      message: cut(entry.message),
    };
    const columns = Object.keys(row);
    const insert = `INSERT INTO replies (${columns.join()}) VALUES (${columns.map(() => '?').join()})`;
    this.#database.durably(() => this.#database.run(insert, ...Object.values(row)));
  }

  setState(replyId: string, state: Entry['state'], refusal?: { code: ErrorCode; message: string }): void {
    const update = 'UPDATE replies SET state = ?, reason = ?, message = ? WHERE reply_id = ? AND binding';
    this.#database.run(update, state, refusal?.code ?? null, cut(refusal?.message), replyId);
  }

  find(replyId: string): Entry | undefined {
    return this.#database.get('SELECT * FROM replies WHERE reply_id = ? AND binding', replyId);
  }

  has(replyId: string, digest: string, reason: ErrorCode): boolean {
    const query = 'SELECT 1 FROM replies WHERE reply_id = ? AND digest = ? AND reason = ?';
    return this.#database.get(query, replyId, digest, reason) !== undefined;
  }

  /** The newest answer to a question of which a key was, or may have been, typed. */
  answerTo(promptId: string, otherThan = ''): Entry | undefined {
    const query = `SELECT * FROM replies WHERE prompt_id = ? AND action = 'answer' AND state != 'refused'
                   AND reply_id != ? ORDER BY id DESC LIMIT 1`;
    return this.#database.get(query, promptId, otherThan);
  }

  audit({ before, limit, pane, prompt_id, device, action, state, text }: AuditFilter): AuditEntry[] {
    const searched = "printf('%s %s %s %s %s', prompt, context, value, pane_name, device)";
    const filters: [string, SqlValue | undefined][] = [
      ['id < ?', before],
      ['? IN (uid, pane_id)', pane],
      ['prompt_id = ?', prompt_id],
      ['device = ?', device],
      ['action = ?', action],
      ['state = ?', state],
      [`instr(lower(${searched}), lower(?))`, text],
    ];
    const used = filters.filter((filter): filter is [string, SqlValue] => filter[1] !== undefined);
    const where = ['true', ...used.map(([condition]) => condition)].join(' AND ');
    const query = `SELECT ${AUDIT_COLUMNS} FROM replies WHERE ${where} ORDER BY id DESC LIMIT ?`;
    return this.#database.all(query, ...used.map(([, value]) => value), limit);
  }

  prune(): void {
    const prune = `DELETE FROM replies WHERE (state = 'refused') = ?1
                   AND id <= (SELECT id FROM replies WHERE (state = 'refused') = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)`;
    this.#database.run(prune, 0, MAX_TYPED);
    this.#database.run(prune, 1, MAX_REFUSED);
  }
}
