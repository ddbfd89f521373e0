import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Libsql from 'libsql';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { MAX_LINE_BYTES } from '../../conversation/line-transcript.ts';
import type { Database } from '../../store/database.ts';
import { call, openBook } from '../test-support.ts';
import { Reader } from './reader.ts';

const TESTS = join(import.meta.dirname, '../../../test');
const PLACES = {
  claude: '.claude/projects/work/e4a6ceec.jsonl',
  codex: '.codex/sessions/2026/12/25/rollout-a.jsonl',
  gemini: '.gemini/tmp/work/chats/session-a.jsonl',
  opencode: '.local/share/opencode/opencode.db',
};
const recording = (name) => readFileSync(join(TESTS, name), 'utf8');
/** Later releases of Claude Code also have the model answer the user's own command. */
const callsIn = (name) => (/^claude-2\.1\.(191|358)/.test(name) ? 7 : 6);

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'beckon-usage-'));
  write('.gemini/tmp/work/.project_root', '/home/ada/work');
});
afterEach(() => rmSync(home, { recursive: true }));

function write(name: string, content: string): string {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

function open(database?: Database) {
  // The recordings grow older by the day.
  const opened = openBook({}, { database, kept: { days: 100_000, calls: 1e6 } });
  const surroundings = { env: {}, home, cwd: home };
  const owners = { inTaskFolder: () => ({}) };
  const reader = new Reader({
    book: opened.book,
    owners,
    surroundings,
    stopping: new AbortController().signal,
  });
  return { ...opened, reader };
}

function openCode(name = 'opencode-1.19.5.sql') {
  const database = new Libsql(write(PLACES.opencode, ''));
  database.exec(`PRAGMA foreign_keys = OFF; ${recording(`transcripts/${name}`)}`);
  return database;
}

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const said = (id, output_tokens = 10, more = {}) => ({
  type: 'assistant',
  timestamp: new Date().toISOString(),
  sessionId: 'session',
  cwd: '/web',
  message: { id, model: 'claude-sonnet-4-6', usage: { input_tokens: 100, output_tokens } },
  ...more,
});

test.for(readdirSync(join(TESTS, 'transcripts')).filter((name) => name !== 'README.md'))(
  '%s gives each call once, also when it is read again',
  async (name) => {
    const [agent] = name.split('-');
    const text = recording(`transcripts/${name}`);
    if (agent === 'opencode') openCode(name).close();
    else write(name.endsWith('.json') ? PLACES[agent].slice(0, -1) : PLACES[agent], text);
    const first = open();
    await first.reader.read(agent);
    first.database.run('DELETE FROM usage_notes');
    const { reader, rows, total } = open(first.database);
    await reader.read(agent);

    expect(total()).toMatchObject({
      calls: callsIn(name),
      tokens: callsIn(name) * (agent === 'claude' ? 5242 : 1240),
    });
    for (const row of rows())
      expect(row).toMatchObject({
        agent,
        folder: '/home/ada/work',
        session: rows()[0].session,
        model: expect.stringMatching(/./),
      });
    expect(text).toContain(rows()[0].session || 'a session');
  },
);

test.for(Object.keys(PLACES).slice(0, 3))(
  'a transcript of %s may arrive in any pieces, across restarts',
  async (agent) => {
    const name = readdirSync(join(TESTS, 'transcripts')).find(
      (one) => one.startsWith(agent) && one.endsWith('l'),
    );
    const bytes = readFileSync(join(TESTS, 'transcripts', name));
    const path = write(PLACES[agent], '');
    const { database, total } = open();
    for (let start = 0; start < bytes.length; start += 397) {
      appendFileSync(path, bytes.subarray(start, start + 397));
      await open(database).reader.read(agent);
    }
    expect(total()?.calls).toBe(callsIn(name));
  },
);

test("Claude Code's message counts at its last usage, and its subagents count for the session", async () => {
  const { reader, rows } = open();
  const path = write(PLACES.claude, lines(said('a', 1), said('a', 30, { cwd: '/web/src' })));
  await reader.read('claude');
  const ended = said('a', 75);
  appendFileSync(
    path,
    lines(
      { ...ended, message: { ...ended.message, stop_reason: 'end_turn' } },
      said('b', 5, { cwd: '/web/src' }),
    ),
  );
  write('.claude/projects/work/e4a6ceec/subagents/agent-1.jsonl', lines(said('c', 7, { isSidechain: true })));
  await reader.read('claude');
  expect(
    rows()
      .map(({ id, output, session, folder, is_whole }) => [id, output, session, folder, is_whole])
      .sort(),
  ).toEqual([
    ['a', 75, 'session', '/web', 1],
    ['b', 5, 'session', '/web', 0],
    ['c', 7, 'session', '/web', 0],
  ]);
});

test("a fork of Claude Code leaves its parent's calls with the parent", async () => {
  const { reader, rows } = open();
  write(PLACES.claude, lines(said('a')));
  await reader.read('claude');
  const forked = { sessionId: 'fork', cwd: '/other' };
  write('.claude/projects/other/fork.jsonl', lines(said('a', 10, forked), said('b', 10, forked)));
  await reader.read('claude');
  expect(rows().map(({ session, folder }) => [session, folder])).toEqual([
    ['session', '/web'],
    ['fork', '/other'],
  ]);
});

test.for(['0.142.0', '0.177.3'])('a fork of Codex %s counts only its own calls', async (release) => {
  const { reader, rows } = open();
  write('.codex/sessions/rollout-fork.jsonl', recording(`forks/codex-${release}-fork.jsonl`));
  await reader.read('codex');
  expect(rows()).toHaveLength(2);
  write('.codex/archived_sessions/rollout-parent.jsonl', recording(`forks/codex-${release}-parent.jsonl`));
  await reader.read('codex');
  const sessions = rows().map(({ session }) => session);
  expect(sessions.map((session) => sessions.indexOf(session))).toEqual([0, 0, 2, 2]);
});

test("a call of Codex is the proxy's too: by its id, or in older releases by its counts", async () => {
  const { book, reader, rows } = open();
  const proxied = { witness: 'proxy', provider: 'openai' } as const;
  await book.add([
    call('edca8037-555c-4c41-9d73-ee9ee6b4a49b', { ...proxied, input: 1200, output: 40 }),
    call('resp_1', {
      ...proxied,
      input: 1200,
      cacheRead: 4000,
      cacheWrite: 500,
      output: 42,
      at: Date.parse('2026-12-29T21:50:57Z'),
    }),
  ]);
  for (const release of ['0.142.0', '0.177.3'])
    write(`.codex/sessions/rollout-${release}.jsonl`, recording(`forks/codex-${release}-parent.jsonl`));
  await reader.read('codex');
  expect(
    rows()
      .map(({ witness }) => witness)
      .sort(),
  ).toEqual(['both', 'both', 'nameless', 'transcript']);
});

test("OpenCode's fork counts nothing again, and a message counts once it has its tokens", async () => {
  const database = openCode();
  const { reader, total } = open();
  await reader.read('opencode');
  const now = Date.now();
  database.exec(`
    CREATE TEMP TABLE copy AS SELECT * FROM session; UPDATE copy SET id = 'ses_fork', time_updated = ${now};
    INSERT INTO session SELECT * FROM copy;
    INSERT INTO message SELECT id || 'f', 'ses_fork', time_created, ${now}, data FROM message;
    INSERT INTO message VALUES ('msg_new', 'ses_fork', ${now}, ${now}, '{"role":"assistant","tokens":{"input":0,"output":0}}')`);
  await reader.read('opencode');
  expect(total()?.calls).toBe(6);
  const tokens = { total: 135, input: 100, output: 20, reasoning: 5, cache: { read: 10, write: 0 } };
  database
    .prepare("UPDATE message SET data = ? WHERE id = 'msg_new'")
    .run([JSON.stringify({ role: 'assistant', tokens })]);
  await reader.read('opencode');
  expect(total()).toMatchObject({ calls: 7, tokens: 6 * 1240 + 135 });
  database.close();
});

test("Gemini CLI's cached tokens are part of its input, and its thoughts are output", async () => {
  const tokens = { input: 1000, cached: 600, tool: 50, output: 20, thoughts: 30 };
  const message = { id: 'm', type: 'gemini', timestamp: new Date().toISOString(), tokens };
  write(
    '.gemini/tmp/work/chats/parent/child.jsonl',
    lines({ sessionId: 'child' }, message, { $set: { messages: [message] } }),
  );
  const { reader, rows } = open();
  await reader.read('gemini');
  expect(rows()).toMatchObject([{ input: 450, cache_read: 600, output: 50, session: 'parent' }]);
});

test('damaged and overlong lines, other line ends and links cost no other call', async () => {
  const long = JSON.stringify(said('long', 1, { padding: 'x'.repeat(MAX_LINE_BYTES + 2 ** 20) }));
  const large = JSON.stringify(said('large', 1, { padding: 'é'.repeat(2 ** 20) }));
  const crlf = lines(said('a')).replace('\n', '\r\n');
  write(
    PLACES.claude,
    `\ufeff${crlf}{"usage":\n\n["usage"]\n${long}\n${lines(said('b'))}${large}\n${lines(said('c'))}`,
  );
  symlinkSync(write('elsewhere', lines(said('linked'))), join(home, '.claude/projects/work/link.jsonl'));
  const { reader, rows } = open();
  await reader.read('claude');
  expect(rows().map(({ id }) => id)).toEqual(['a', 'b', 'large', 'c']);
});

test('a file that is written anew is read from its start', async () => {
  const { reader, rows } = open();
  for (const ids of [['a', 'b'], ['c'], ['a longer id', 'b', 'c']]) {
    write(PLACES.claude, lines(...ids.map((id) => said(id))));
    await reader.read('claude');
  }
  expect(rows().map(({ id }) => id)).toEqual(['a', 'b', 'c', 'a longer id']);
});

test('a transcript that has rested is looked at only for its own session, or in a thorough reading', async () => {
  const { reader, total } = open();
  const path = write(PLACES.claude, lines(said('a')));
  utimesSync(path, 1e9, 1e9);
  await reader.read('claude');
  appendFileSync(path, lines(said('b')));
  await reader.read('claude', ['another']);
  expect(total()?.calls).toBe(1);
  await reader.read('claude', ['e4a6ceec-afbd']);
  expect(total()?.calls).toBe(2);
});

test("an agent's own folder for transcripts is remembered", async () => {
  write('second/projects/work/s.jsonl', lines(said('a')));
  const { reader, database, total } = open();
  reader.learn('claude', { env: { CLAUDE_CONFIG_DIR: 'second' }, home, cwd: home });
  await open(database).reader.read('claude');
  expect(total()?.calls).toBe(1);
});
