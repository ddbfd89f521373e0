import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}`);
const print = (from, to) => `seq -f 'line %.0f' ${from} ${to}\n`;
const rest = 'exec sleep 900\n';
const output = async (world, pane, query = '') =>
  (await world.api('GET', `${pane.path}/output?${query}`)).body;

async function expectLog(pane, count) {
  const lines = async () => (await pane.log()).filter((line) => /^line \d+$/.test(line));
  await until(`line ${count}`, async () => (await lines()).includes(`line ${count}`));
  expect(await lines()).toEqual(numbered(count));
}

/** Lets the pane's script go on past `sh.await(name)`, up to where it writes `name.done`. */
async function step(world, name) {
  world.write(name, '');
  await until(`${name} to be done`, () => world.read(`${name}.done`));
}
const stage = (name, script) => `${sh.await(name)}${script}echo > ${name}.done\n`;

test('a burst past the history limit and a cleared scrollback lose nothing', async ({ world }) => {
  await world.start();
  const pane = await world.open(
    `${sh.await('go')}${print(1, 30_000)}printf '\\033[H\\033[2J\\033[3J'\n${print(30_001, 30_001)}${rest}`,
  );
  await pane.listed();
  world.write('go', '');
  await expectLog(pane, 30_001);

  const last = await output(world, pane);
  expect(last).toMatchObject({
    first: 0,
    next: 30_000,
    end: 30_000,
    gaps: [],
    screen: ['line 30001'],
    cols: 80,
  });
  expect(last.lines).toEqual(numbered(30_000).slice(-1000));
  expect(await output(world, pane, 'from=5&limit=2')).toMatchObject({ lines: ['line 6', 'line 7'], next: 7 });
});

test('a pane that is printing as it is adopted has every line once', async ({ world }) => {
  const counter = `perl -e '$|=1; for (1..1500) { print "line $_\\n"; select $a,$a,$a,0.002 }'\n`;
  const pane = await world.open(counter + rest);
  await world.start();
  await expectLog(pane, 1500);
});

test('crashes of the relay in the middle of a burst lose and repeat nothing', async ({ world }) => {
  await world.start();
  const pane = await world.open(sh.await('go') + print(1, 300_000) + rest);
  await pane.listed();
  world.write('go', '');
  for (const reached of [1, 100_000]) {
    await until(`line ${reached}`, async () => (await output(world, pane, 'limit=1')).end >= reached);
    await world.stop('SIGKILL');
    await world.start();
  }
  await expectLog(pane, 300_000);
});

test('what a pane printed and how it ended while the relay was down is there afterwards', async ({
  world,
}) => {
  const pane = await world.open(print(1, 100) + stage('more', print(101, 9000)) + sh.await('end'));
  await world.start();
  await expectLog(pane, 100);
  await world.stop('SIGKILL');
  await step(world, 'more');
  await until('tmux to show it', async () =>
    (await world.tmux('capture-pane', '-p', '-t', pane.id)).includes('line 9000'),
  );
  await world.open(rest);
  await world.tmux('kill-pane', '-t', pane.id);
  await world.start();
  await pane.when('its end', (now) => now.status === 'exited');
  await expectLog(pane, 9000);
  expect(readdirSync(join(world.home, 'spool')), 'only the open pane has a spool').toHaveLength(1);
});

test("after Ctrl-C the log goes on from tmux's history, and shows a gap where that ran out", async ({
  world,
}) => {
  const pane = await world.open(
    print(1, 100) + stage('few', print(101, 300)) + stage('many', print(301, 9000)) + rest,
  );
  await world.start();
  await expectLog(pane, 100);
  await world.stop('SIGINT');
  await step(world, 'few');
  await world.start();
  await expectLog(pane, 300);
  expect((await output(world, pane)).gaps).toEqual([]);

  await world.stop('SIGINT');
  await step(world, 'many');
  await world.start();
  const { lines, gaps } = await output(world, pane, 'from=0&limit=5000');
  expect(gaps).toEqual([{ before: 300, reason: expect.stringContaining('not being recorded') }]);
  expect(lines.slice(0, 300)).toEqual(numbered(300));
});

test('lines are whole and in colour, through resizes and a full-screen program', async ({ world }) => {
  await world.start();
  const long = `long ${'0123456789'.repeat(20)}`;
  const fullScreen = `printf '\\033[?1049hnot for the log\\033[?1049l'\n`;
  const first = `printf '\\033[31mred\\033[0m\\n${long}\\n'\n${print(1, 40)}`;
  const script = stage('a', first) + stage('b', print(41, 45) + fullScreen) + stage('c', print(46, 200));
  const pane = await world.open(script + rest);
  await pane.listed();
  for (const [name, count, width, height] of [
    ['a', 40, 50, 10],
    ['b', 45, 120, 50],
  ]) {
    await step(world, name);
    await expectLog(pane, count);
    await world.tmux('resize-window', '-t', pane.id, '-x', String(width), '-y', String(height));
    await until('the new size', async () => (await output(world, pane)).cols === width);
    await expectLog(pane, count);
  }
  await step(world, 'c');
  await expectLog(pane, 200);
  const { lines } = await output(world, pane, 'from=0');
  expect(lines.slice(0, 3)).toEqual(['\x1b[31mred\x1b[0m', long, 'line 1']);
  expect(lines.join()).not.toContain('not for the log');
});

test('a key is redacted everywhere, and soon gone from the spool too', async ({ world }) => {
  await world.start();
  const body = 'Ab3x'.repeat(22);
  const say = `printf '\\033]2;sk-ant-%s\\007key sk-ant-\\033[1m%s\\033[0m\\n' ${body} ${body}\n`;
  const pane = await world.open(
    `${sh.await('go')}${say}${print(1, 30)}${say}read -p "Use sk-ant-${body}? [y/N] "`,
    { cols: 40 },
  );
  await pane.listed();
  world.write('go', '');
  const seen = [await pane.waiting(), await pane.log(), (await world.api('GET', '/search?q=Ab3x')).body];
  expect(JSON.stringify(seen)).toContain('key sk-ant-');
  expect(JSON.stringify(seen)).not.toContain('Ab3xAb3x');

  const holding = () =>
    readdirSync(world.home, { recursive: true }).filter((name) => {
      const path = join(world.home, name);
      return statSync(path).isFile() && readFileSync(path).includes('Ab3xAb3x');
    });
  await expect.poll(holding).toEqual([]);
  const [spool] = readdirSync(join(world.home, 'spool'));
  expect(statSync(join(world.home, 'spool', spool, '0')).mode & 0o777).toBe(0o600);
});

test('search finds stored and live lines, whatever their case and colour, newest first', async ({
  world,
}) => {
  await world.start();
  const one = await world.open(
    `printf 'a \\033[1mNEE\\033[0mdle 100%%_\\n'\n${print(1, 50)}echo needle two\n${rest}`,
  );
  const other = await world.open(`echo 'Ärger needle'\n${rest}`);
  const search = async (query) => (await world.api('GET', `/search?${new URLSearchParams(query)}`)).body;
  await until('all three', async () => (await search({ q: 'needle' })).matches.length === 3);

  expect((await search({ q: 'needle', pane: one.id })).matches).toMatchObject([
    { pane_id: one.id, line: 51, text: 'needle two' },
    { pane_id: one.id, line: 0, text: 'a NEEdle 100%_' },
  ]);
  expect((await search({ q: 'ärger' })).matches).toMatchObject([{ pane_id: other.id }]);
  expect((await search({ q: '%_' })).matches).toHaveLength(1);
  expect(await search({ q: 'line', limit: '5' })).toMatchObject({ more: true, matches: { length: 5 } });
});

test('with keep: none no output is stored, and no pipe is left', async ({ world }) => {
  world.write('state/config.yaml', 'logs: { keep: none }\n');
  await world.start();
  const pane = await world.open(print(1, 100) + rest);
  await expectLog(pane, 100);
  await world.stop();
  expect(await world.tmux('display', '-p', '-t', pane.id, '#{pane_pipe}')).toBe('0');
  const stored = readdirSync(world.home).filter((name) => name.includes('.db'));
  expect(stored.filter((name) => readFileSync(join(world.home, name)).includes('line 5'))).toEqual([]);
  expect(readdirSync(join(world.home, 'spool'))).toEqual([]);
});
