import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database, IN_MEMORY } from './database.ts';

const STEPS = ['CREATE TABLE notes (text TEXT)', 'ALTER TABLE notes ADD at INTEGER'];

test('a migration keeps the rows, and an older release refuses the result', () => {
  const database = new Database(IN_MEMORY);
  database.migrate('notes', STEPS.slice(0, 1));
  database.run('INSERT INTO notes VALUES (?)', 'kept');
  database.migrate('notes', STEPS);
  expect(database.all('SELECT * FROM notes')).toEqual([{ text: 'kept', at: null }]);
  expect(() => database.migrate('notes', STEPS.slice(0, 1))).toThrow(/newer Beckon/);
});

test('a transaction that fails leaves nothing, also of one inside it', () => {
  const database = new Database(IN_MEMORY);
  database.migrate('notes', STEPS);
  const failing = () => {
    database.transaction(() => database.run('INSERT INTO notes VALUES (?, ?)', 'lost', 1));
    throw new Error('failed');
  };
  expect(() => database.durably(failing)).toThrow('failed');
  expect(database.all('SELECT * FROM notes')).toEqual([]);
});

test('the file is in WAL mode, and shrinks after rows are deleted', () => {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'test.db');
  const database = new Database(path);
  expect(database.get('PRAGMA journal_mode')).toEqual({ journal_mode: 'wal' });
  database.migrate('notes', STEPS);
  for (let n = 0; n < 20; n++) database.run('INSERT INTO notes VALUES (?, ?)', 'x'.repeat(1e6), n);
  database.run('DELETE FROM notes');
  database.shrink();
  expect(statSync(path).size).toBeLessThan(100_000);
});
