import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { sh, TOKEN, until } from '../support/world.ts';

const MB = 1024 * 1024;
/** The spool's 16 files of up to 6 MiB, and the log with the database's own overhead. */
const MAX_DISK = 96 * MB + 30 * MB;
const flood = (megabytes) =>
  `yes '${'0123456789 '.repeat(7)}' | head -c ${megabytes * MB}; echo; echo finished\n`;

function bytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map(
    (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size,
  );
  return sizes.reduce((sum, size) => sum + (size ?? 0), 0);
}

async function residentBytes(pid) {
  const status = `/proc/${pid}/status`;
  if (existsSync(status)) return Number(/VmRSS:\s*(\d+) kB/.exec(readFileSync(status, 'utf8'))[1]) * 1024;
  return Number((await execa('ps', ['-o', 'rss=', '-p', String(pid)])).stdout) * 1024;
}

test('200 MB of output and a client that never reads: memory and disk level off', {
  timeout: 480_000,
}, async ({ world }) => {
  world.write('state/config.yaml', 'logs: { max_mb_per_pane: 5 }\n');
  await world.start();
  const pane = await world.open(`${sh.await('go')}${flood(200)}exec sleep 900`);
  const asker = await world.open(sh.await('ask') + sh.ask('TYPE: confirm', 'MESSAGE: Go on?') + sh.drain);
  const { uid } = await pane.listed();
  const deaf = connect(world.port, '127.0.0.1').on('error', () => {});
  deaf
    .pause()
    .write(`GET /events?watch=${uid} HTTP/1.1\r\nHost: 127.0.0.1\r\nBeckon-Token: ${TOKEN}\r\n\r\n`);

  world.write('go', '');
  await pane.when('the flood', (now) => now.summary.includes('0123456789'));
  world.write('ask', '');
  await asker.waiting();
  const peak = { memory: 0, disk: 0 };
  const isOver = async () => {
    peak.memory = Math.max(peak.memory, await residentBytes(world.relay.pid));
    peak.disk = Math.max(peak.disk, bytesIn(world.home));
    return (await pane.get()).summary === 'finished';
  };
  await expect.poll(isOver, { interval: 30, timeout: 200_000 }).toBe(true);
  deaf.destroy();

  expect(peak.memory).toBeLessThan(260 * MB);
  expect(peak.disk).toBeLessThan(MAX_DISK);
  const { first, end, lines } = (await world.api('GET', `${pane.path}/output?from=0&limit=1`)).body;
  expect((end - first) * `${lines[0]}\n`.length).toBeLessThan(5 * MB);
  await expect.poll(() => bytesIn(join(world.home, 'spool'))).toBeLessThan(7 * MB);
});

test('with the relay down the spool stays bounded, and a gap marks what it dropped', {
  timeout: 480_000,
}, async ({ world }) => {
  world.write('state/config.yaml', 'logs: { max_mb_per_pane: 100 }\n');
  await world.start();
  // Mostly colour changes, which fill a spool and not a log.
  const padded = `yes "$(printf '\\033[0m%.0s' $(seq 500))padding" | head -c ${100 * MB}; echo; echo finished\n`;
  const pane = await world.open(`echo before\n${sh.await('go')}${padded}echo > done; exec sleep 900`);
  await pane.when('its first line', (now) => now.summary === 'before');
  await world.stop();
  world.write('go', '');
  await until('the flood', () => world.read('done'), 200_000);
  expect(bytesIn(join(world.home, 'spool'))).toBeLessThan(96 * MB);

  await world.start();
  await pane.when('the last line', (now) => now.summary === 'finished', 200_000);
  const { lines, gaps } = (await world.api('GET', `${pane.path}/output?from=0&limit=5`)).body;
  expect(lines[0]).toBe('before');
  expect(gaps).toEqual([{ before: 1, reason: expect.stringContaining('relay was down') }]);
});
