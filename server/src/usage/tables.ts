import type { Database } from '../store/database.ts';

export const TOTALS_KEPT_DAYS = 400;

function addToTotals(row: 'new' | 'old', sign: '+' | '-'): string {
  const tokens = `${row}.input + ${row}.cache_read + ${row}.cache_write + ${row}.output`;
  return `
    INSERT INTO usage_totals VALUES (
      ${row}.day, ${row}.agent, ${row}.model, ${row}.project, ${row}.folder, ${row}.task, ${row}.uid, ${sign}1,
      ${sign}${row}.input, ${sign}${row}.cache_read, ${sign}${row}.cache_write, ${sign}${row}.output,
      ${sign}ifnull(${row}.cost, 0), ${sign}iif(${row}.cost IS NULL, ${tokens}, 0))
    ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, input = input + excluded.input,
      cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write,
      output = output + excluded.output, cost = cost + excluded.cost, unpriced = unpriced + excluded.unpriced;`;
}

/**
 * A call is one row, however often it is seen. Triggers keep the totals in step, so that no report has to read
 * the calls, and the totals outlast them. Costs are whole billionths of a dollar, which add up exactly.
 */
const MIGRATIONS = [
  `CREATE TABLE usage_calls (
     id TEXT NOT NULL UNIQUE, alias TEXT, at INTEGER NOT NULL, ended_at INTEGER NOT NULL, day TEXT NOT NULL,
     agent TEXT NOT NULL, provider TEXT NOT NULL, model TEXT NOT NULL, session TEXT NOT NULL,
     project TEXT NOT NULL, folder TEXT NOT NULL, task TEXT NOT NULL, uid TEXT NOT NULL,
     input INTEGER NOT NULL, cache_read INTEGER NOT NULL, cache_write INTEGER NOT NULL,
     cache_write_hour INTEGER NOT NULL, output INTEGER NOT NULL, cost INTEGER,
     witness TEXT NOT NULL, is_whole INTEGER NOT NULL, changed_at INTEGER NOT NULL, export TEXT);
   CREATE UNIQUE INDEX usage_calls_alias ON usage_calls (alias) WHERE alias IS NOT NULL;
   CREATE INDEX usage_calls_at ON usage_calls (at);
   CREATE INDEX usage_calls_unclaimed ON usage_calls (session, at) WHERE uid = '';
   CREATE INDEX usage_calls_unpaired ON usage_calls (witness, output, at) WHERE witness IN ('proxy', 'nameless');
   CREATE INDEX usage_calls_export ON usage_calls (export, at) WHERE export IS NOT NULL;
   CREATE TABLE usage_totals (
     day TEXT, agent TEXT, model TEXT, project TEXT, folder TEXT, task TEXT, uid TEXT, calls INTEGER,
     input INTEGER, cache_read INTEGER, cache_write INTEGER, output INTEGER, cost INTEGER, unpriced INTEGER,
     PRIMARY KEY (day, agent, model, project, folder, task, uid)) WITHOUT ROWID;
   CREATE INDEX usage_totals_task ON usage_totals (task);
   CREATE INDEX usage_totals_uid ON usage_totals (uid);
   CREATE TRIGGER usage_call_added AFTER INSERT ON usage_calls BEGIN ${addToTotals('new', '+')} END;
   CREATE TRIGGER usage_call_changed AFTER UPDATE OF uid, cost ON usage_calls
     BEGIN ${addToTotals('old', '-')} ${addToTotals('new', '+')} END;
   CREATE TABLE usage_notes (key TEXT PRIMARY KEY, at INTEGER NOT NULL, json TEXT NOT NULL);`,
];

export function hasStoredUsage(database: Database): boolean {
  database.migrate('usage', MIGRATIONS);
  return database.get('SELECT 1 FROM usage_totals LIMIT 1') !== undefined;
}
