import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import Libsql from 'libsql';
import { expect } from 'vitest';
import { SCHEMA_VERSIONS } from '../../server/src/store/versions.ts';
import { test } from '../support/test.ts';
import { ROOT, sh, until } from '../support/world.ts';

const ask = (prompt) => sh.ask('TYPE: confirm', `PROMPT: ${prompt}`) + sh.take;
const said = (world, words) => until(`the relay to say "${words}"`, () => world.relayLog.includes(words));
const numbers = async (pane) => (await pane.log()).filter((line) => /^\d+$/.test(line)).map(Number);
const pipes = (world) => world.tmux('list-panes', '-a', '-F', '#{pane_pipe}');
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function answers(world, pane, prompt) {
  const { prompt_id } = await pane.waiting((now) => now.prompt === prompt);
  expect((await pane.answer({ type: 'confirm', value: true, prompt_id })).status).toBe(200);
  await expect.poll(() => world.read('got')).toBe('yes\n');
}

function withDatabase(world, work) {
  const database = new Libsql(join(world.home, 'beckon.db'));
  const result = work(database);
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();
  return result;
}

/** Overwrites the first page of a table. */
function damage(world, table) {
  const query = 'SELECT rootpage FROM sqlite_master WHERE name = ?';
  const { rootpage } = withDatabase(world, (database) => database.prepare(query).get([table]));
  const path = join(world.home, 'beckon.db');
  writeFileSync(path, readFileSync(path).fill(7, (rootpage - 1) * 4096, rootpage * 4096));
}

test('a deleted state folder is written back, and nothing is lost', async ({ world }) => {
  const config = 'proxy_login: { users: ada, secret_file: secret }';
  world.write('state/config.yaml', config);
  world.write('state/secret', 'known to the proxy alone');
  await world.start();
  const { headers } = await world.pair();
  const pane = await world.open(`seq 50\n${sh.await('go')}seq 51 100\n${ask('After?')}${sh.drain}`);
  await expect.poll(() => numbers(pane)).toEqual(upTo(50));
  rmSync(world.home, { recursive: true, maxRetries: 5 });
  world.write('go', '');
  await said(world, 'was deleted while the relay ran');
  await answers(world, pane, 'After?');
  expect(await numbers(pane)).toEqual(upTo(100));
  expect((await world.api('GET', '/session', undefined, headers)).status).toBe(200);
  expect([world.read('state/config.yaml'), (await world.beckon(['status'])).exitCode]).toEqual([config, 0]);
  expect(world.read('state/secret')).toBe('known to the proxy alone');
  await expect.poll(() => readdirSync(join(world.home, 'spool')).length).toBe(2);
  await world.stop('SIGINT');
  expect(await pipes(world)).toBe('0\n0');
});

test('pipes whose state folder was deleted with no relay running are still released', async ({ world }) => {
  await world.start();
  await world.stop();
  rmSync(world.home, { recursive: true });
  expect(await pipes(world)).toBe('1');
  world.write('state/config.yaml', `sources: [{ name: mine, socket: ${world.socket} }]`);
  expect((await world.beckon(['release'])).stdout).toContain('1 pane');
  expect(await pipes(world)).toBe('0');
});

test('a damaged database is set aside, and what it still holds is saved', async ({ world }) => {
  await world.start();
  const { headers } = await world.pair();
  const pane = await world.open(`seq 100\n${ask('Still?')}${sh.drain}`);
  const { prompt_id } = await pane.waiting();
  const session = async () => (await world.api('GET', '/session', undefined, headers)).status;

  // The start checks the small tables. Damage in the logs shows only once they are read.
  for (const [table, lost] of [
    ['replies', 'but the audit log.'],
    ['log_chunks', 'but the logs.'],
  ]) {
    await world.stop();
    damage(world, table);
    await world.start();
    await said(world, lost);
    expect((await pane.waiting()).prompt_id).not.toBe(prompt_id);
    expect([await session(), await numbers(pane)]).toEqual([200, upTo(100)]);
  }

  await world.stop();
  world.write('state/beckon.db', 'not a database, but long enough to be read as one'.repeat(99));
  await world.start();
  await said(world, 'Nothing could be read from it');
  await answers(world, pane, 'Still?');
  expect([
    await session(),
    readdirSync(world.home).filter((name) => name.startsWith('damaged-')).length,
  ]).toEqual([401, 3]);
});

test('a database from a newer release is refused untouched', async ({ world }) => {
  await world.start();
  await world.stop();
  const stored = withDatabase(world, (database) => database.prepare('SELECT * FROM schema_versions').all());
  // A feature that is off has no tables.
  const { chats, conductor, api_proxy, usage, bulletins, ...always } = SCHEMA_VERSIONS;
  const versions = Object.fromEntries(stored.map(({ subject, version }) => [subject, version]));
  expect(versions).toMatchObject(always);
  expect(SCHEMA_VERSIONS).toMatchObject(versions);

  withDatabase(world, (database) =>
    database.exec(
      "DELETE FROM schema_versions WHERE subject = 'access'; INSERT INTO schema_versions VALUES ('later', 1)",
    ),
  );
  const contents = () => [
    readFileSync(join(world.home, 'beckon.db')),
    readdirSync(join(world.home, 'spool')),
  ];
  const before = contents();
  for (const command of [['serve', '--port', '0', '--tmux-socket', world.socket], ['release']]) {
    const { stderr } = await world.beckon(command, { env: { BECKON_LOG_FORMAT: 'text' } });
    expect(stderr).toContain('newer Beckon (its "later" tables)');
  }
  expect(contents()).toEqual(before);
});

test('while nothing can be written, questions show and replies wait; then all goes on', async ({ world }) => {
  await world.start();
  const pane = await world.open(`${sh.await('go')}seq 100\n${ask('Full?')}${sh.drain}`);
  await pane.listed();
  // Filling a disk takes a file system of one's own. This makes the relay's writes fail in the same place.
  const limit = (bytes) => execa('prlimit', ['--pid', String(world.relay.pid), `--fsize=${bytes}:`]);
  await limit(0);
  world.write('go', '');
  const { prompt_id } = await pane.waiting();
  const reply = { type: 'confirm', value: true, prompt_id, reply_id: 'kept' };
  const { status, body } = await pane.answer(reply);
  expect([status, body.error.message, world.read('got')]).toEqual([
    500,
    expect.stringContaining('disk is full'),
    '',
  ]);

  const brief = await world.open(`echo 7\n${ask('New?')}`);
  await brief.waiting();
  await world.tmux('kill-pane', '-t', brief.id);
  await brief.when('it to close', ({ status }) => status === 'exited');

  await limit('unlimited');
  await expect.poll(() => numbers(brief)).toEqual([7]);
  expect((await pane.answer(reply)).body.state).toBe('confirmed');
  await world.stop();
  await world.start();
  expect([world.read('got'), await numbers(pane)]).toEqual(['yes\n', upTo(100)]);
});

test('a killed pipe writer and a stopped tmux server cost no line and no question', async ({ world }) => {
  await world.start();
  const pane = await world.open(
    `seq 50\n${sh.await('go')}seq 51 100\n${sh.await('more')}${ask('Back?')}${sh.drain}`,
  );
  await expect.poll(() => numbers(pane)).toEqual(upTo(50));
  const spools = () => readdirSync(join(world.home, 'spool'));
  const killed = spools();
  for (const spool of killed) {
    const writer = world.read(`state/spool/${spool}/pid`).trim();
    const { stdout: copier } = await execa('pgrep', ['-P', writer]);
    for (const pid of [writer, copier]) process.kill(Number(pid), 'SIGKILL');
  }
  await said(world, 'writer was killed');
  await expect.poll(() => spools().filter((spool) => !killed.includes(spool)).length).toBe(2);
  world.write('go', '');
  await expect.poll(() => numbers(pane)).toEqual(upTo(100));
  await expect.poll(() => world.tmux('display', '-p', '-t', pane.id, '#{pane_pipe}')).toBe('1');

  const server = Number(await world.tmux('display', '-p', '#{pid}'));
  process.kill(server, 'SIGSTOP');
  try {
    world.write('more', '');
    await pane.when('it to be out of reach', ({ status }) => status === 'detached');
    await said(world, 'tmux did not answer');
  } finally {
    process.kill(server, 'SIGCONT');
  }
  await answers(world, pane, 'Back?');
  expect(await numbers(pane)).toEqual(upTo(100));
});

test('a clock that is set back holds up no reply after a key at the desk', async ({ world }) => {
  await world.start({ env: { NODE_OPTIONS: `--import=${join(ROOT, 'e2e/fixtures/shifted-clock.mjs')}` } });
  const pane = await world.open(ask('When?') + sh.drain, { session: 'work' });
  await world.open(`TMUX= exec tmux -S '${world.socket}' attach -t work`, { cols: 80, rows: 25 });
  await until('the desk', () => world.tmux('list-clients'));
  await pane.waiting();
  world.write('shift', String(-24 * 60 * 60 * 1000));
  world.relay.kill('SIGUSR2');
  await until('the jump', () => world.read('shifted'));
  await answers(world, pane, 'When?');
});
