import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const ASK = sh.ask('TYPE: confirm', 'PROMPT: Deploy?');

test('a backup of a running relay brings back its devices and logs, and none of its open ids', async ({
  world,
}) => {
  world.write('state/config.yaml', 'ignore: [private]');
  await world.start();
  const { headers } = await world.pair({ name: 'Phone' });
  // It takes the answer without a sign, so the question stands.
  const pane = await world.open(`seq 60\n${ASK}stty -echo\n${sh.drain}`);
  const { prompt_id } = await pane.waiting();
  const backups = join(world.dir, "it's 100% safe?");
  expect((await world.beckon(['backup', backups])).stdout).toContain('Backed up to');
  const [made] = readdirSync(backups);
  expect(readdirSync(join(backups, made)).sort()).toEqual(['backup.json', 'beckon.db', 'config.yaml']);
  expect(statSync(join(backups, made)).mode & 0o777).toBe(0o700);

  const reply = { type: 'confirm', value: true, prompt_id, reply_id: 'once' };
  await pane.answer(reply);
  expect((await world.beckon(['restore', backups])).stderr).toContain('already running');
  await world.stop();
  world.write('state/config.yaml', 'ignore: [');
  expect((await world.beckon(['restore', backups])).stdout).toMatch(/replaced-.*have access: Phone/s);

  await world.start();
  await pane.waiting();
  expect((await pane.answer(reply)).body.error.code).toBe('stale_prompt');
  expect((await world.api('GET', '/session', undefined, headers)).status).toBe(200);
  expect((await pane.log()).filter((line) => /^\d+$/.test(line))).toEqual(
    Array.from({ length: 60 }, (_, n) => `${n + 1}`),
  );
  expect([world.read('got'), world.read('state/config.yaml')]).toEqual(['yes\n', 'ignore: [private]']);

  await world.stop();
  world.write(`it's 100% safe?/${made}/beckon.db`, 'x'.repeat(8192));
  const before = readdirSync(world.home);
  expect((await world.beckon(['restore', backups])).stderr).toContain('is damaged');
  expect(readdirSync(world.home)).toEqual(before);
});

test('the relay backs up by its schedule, to a folder and to restic, and keeps only the newest', async ({
  world,
}) => {
  world.write('password', 'correct horse');
  const restic = (...args) =>
    execa('restic', ['-r', join(world.dir, 'repository'), '-p', join(world.dir, 'password'), ...args], {
      env: world.env,
    });
  await restic('init');
  world.write(
    'state/config.yaml',
    'backup: { to: ~/copies, restic: ~/repository, password_file: ~/password, every: 1d, keep: 1 }',
  );
  world.write('copies/beckon-20200101T000000000Z/backup.json', '{}');
  world.write('copies/mine.txt', '');
  await world.start();
  await world.stop();
  // An empty database waits a whole day, so that it pushes out no backup that is needed.
  expect(world.read('copies/beckon-20200101T000000000Z/backup.json')).toBe('{}');
  rmSync(join(world.home, 'last-backup'));
  await world.start();
  await until('the scheduled backup', () => existsSync(join(world.home, 'last-backup')));
  expect(readdirSync(join(world.dir, 'copies')).sort()).toEqual([
    expect.not.stringContaining('-2020'),
    'mine.txt',
  ]);

  const { headers } = await world.pair();
  expect((await world.beckon(['backup'])).stdout).toMatch(/snapshot \w{8}/);
  await world.stop();
  expect(JSON.parse((await restic('snapshots', '--json')).stdout)).toHaveLength(1);

  rmSync(world.home, { recursive: true });
  const restore = (env) => world.beckon(['restore', '--restic', 'repository'], { env });
  expect((await restore({})).stderr).toContain('RESTIC_PASSWORD');
  expect((await restore({ RESTIC_PASSWORD: 'correct horse' })).stdout).toContain('Restored the backup');
  world.write('state/last-backup', new Date().toISOString());
  await world.start();
  expect((await world.api('GET', '/session', undefined, headers)).status).toBe(200);
});
