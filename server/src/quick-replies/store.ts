import { isDeepStrictEqual } from 'node:util';
import type { QuickRepliesRequest } from '@beckon/shared/protocol/quick-replies';
import { RelayError } from '../relay-error.ts';
import type { Database } from '../store/database.ts';
import { checkedReplies } from './check.ts';

const DEFAULTS = ['continue', 'run the tests'];

// One row holds the whole list, so that an emptied list differs from one that was never saved.
const MIGRATIONS = [
  'CREATE TABLE quick_replies (id INTEGER PRIMARY KEY CHECK (id = 1), replies TEXT NOT NULL)',
];

/** The saved quick replies, which all devices share. */
export class QuickReplyStore {
  readonly #database: Database;
  readonly #changed: () => void;

  constructor(database: Database, changed: () => void) {
    this.#database = database;
    this.#changed = changed;
    database.migrate('quick_replies', MIGRATIONS);
  }

  list(): string[] {
    const row = this.#database.get<{ replies: string }>('SELECT replies FROM quick_replies');
    return row ? (JSON.parse(row.replies) as string[]) : [...DEFAULTS];
  }

  replace(request: QuickRepliesRequest): string[] {
    const replies = checkedReplies(request.replies);
    const present = this.list();
    // A request that is repeated, because its response was lost, overwrites nothing.
    const isChange = !isDeepStrictEqual(replies, present);
    if (isChange && request.previous && !isDeepStrictEqual(request.previous, present)) {
      throw new RelayError('stale_list', 'The quick replies were changed on another device meanwhile.');
    }
    this.#database.run('INSERT OR REPLACE INTO quick_replies VALUES (1, ?)', JSON.stringify(replies));
    if (isChange) this.#changed();
    return replies;
  }
}
