import type { UsageSettings } from '../config/usage.ts';
import { Database, IN_MEMORY } from '../store/database.ts';
import { Book, type BookOptions } from './book.ts';
import type { Call } from './call.ts';
import type { CallRow } from './call-store.ts';
import { hasStoredUsage } from './tables.ts';

/** A book on a new database or, as after a restart, on that of an earlier one. */
export function openBook(settings: Partial<UsageSettings> = {}, more: Partial<BookOptions> = {}) {
  const database = more.database ?? new Database(IN_MEMORY);
  hasStoredUsage(database);
  const book = new Book({
    settings: { prices: {}, timeZone: 'UTC', ...settings },
    stopping: new AbortController().signal,
    changed() {},
    ...more,
    database,
  });
  const rows = (): CallRow[] => database.all<CallRow>('SELECT * FROM usage_calls ORDER BY rowid');
  const sums =
    'total(calls) AS calls, total(input + cache_read + cache_write + output) AS tokens, total(cost) / 1e9 AS cost';
  const total = () =>
    database.get<{ calls: number; tokens: number; cost: number }>(`SELECT ${sums} FROM usage_totals`);
  return { book, database, rows, total };
}

/** At $3 and $15 a million tokens, it costs $0.0045. */
export function call(id: string, more: Partial<Call> = {}): Call {
  const counts = { input: 1000, cacheRead: 0, cacheWrite: 0, output: 100 };
  return {
    id,
    witness: 'transcript',
    at: Date.now(),
    provider: 'anthropic',
    model: 'claude-sonnet-4-6',
    ...counts,
    ...more,
  };
}
