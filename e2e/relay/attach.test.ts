import { userInfo } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openSocket, refusalOf } from '../support/attach.ts';
import { consult } from '../support/doctor.ts';
import { Workbench } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { TOKEN } from '../support/world.ts';

// What needs ttyd itself is in e2e/workspaces/attach.test.ts.

test('only one who may type freely gets a terminal, and each refusal is audited', async ({ world }) => {
  await world.start();
  await world.pane('%0').listed();
  const codeFor = async (headers?: Record<string, string>) =>
    (await world.api('POST', '/attach', { pane: '%0' }, headers)).body.error.code;
  expect(await codeFor((await world.pair({ scope: 'read' })).headers)).toBe('read_only');
  expect(await codeFor((await world.pair({ scope: 'report' })).headers)).toBe('report_only');

  const { ticket } = (await world.api('POST', '/tickets')).body;
  expect(await refusalOf(openSocket(world, `attach/socket?ticket=${ticket}`))).toBe(401);
  expect(await refusalOf(openSocket(world, 'attach/socket', { 'beckon-token': TOKEN }))).toBe(401);
  expect((await world.api('GET', '/attach/page')).status).toBe(401);

  await world.stop();
  await world.start({ flags: ['--read-only'] });
  expect(await codeFor()).toBe('read_only');
  await world.stop();
  world.write('state/config.yaml', 'input: answers_only');
  await world.start();
  expect(await codeFor()).toBe('answers_only');
  const audit = (await world.api('GET', '/audit?action=attach&state=refused')).body;
  expect(audit.map(({ reason }) => reason)).toEqual(['answers_only', 'read_only', 'read_only']);
});

test('the ways in name the pane, keep its folder as text, and explain a missing ttyd', async ({ world }) => {
  world.write(
    'state/config.yaml',
    'attach: { ttyd: bin/ttyd, ssh: "ada@nuc.lan:2222", ide: "https://code.test/ide/" }',
  );
  const folder = join(world.dir, 'a&b=c ü?');
  world.write('a&b=c ü?/file', '');
  await world.start();
  const pane = world.pane(await world.tmux('new', '-dP', '-F', '#{pane_id}', '-c', folder, 'exec sleep 900'));
  await pane.listed();
  const waysOf = async () => (await world.api('GET', `/attach?pane=${encodeURIComponent(pane.id)}`)).body;

  await expect.poll(async () => (await waysOf()).ide.folder).toBe(folder);
  const { terminal, ssh, ide } = await waysOf();
  const line = `tmux -S ${world.socket} attach -t ${pane.id}`;
  expect(ssh).toEqual({
    url: 'ssh://ada@nuc.lan:2222',
    line,
    command: `ssh -t -p 2222 ada@nuc.lan '${line}'`,
  });
  expect(ide.url).toMatch(/^https:\/\/code\.test\/ide\/\?/);
  expect([...new URL(ide.url).searchParams]).toEqual([['folder', folder]]);
  expect(terminal.problem).toContain(`needs ttyd, and none runs at ${world.home}/bin/ttyd`);
  const refusal = await world.api('POST', '/attach', { pane: pane.id });
  expect([refusal.status, refusal.body.error.message]).toEqual([409, terminal.problem]);
  expect((await consult(world)).of('attach')).toMatch(/^fail: .*needs ttyd.* conda-forge/);

  await world.tmux('kill-pane', '-t', pane.id);
  await expect
    .poll(waysOf)
    .toEqual({ terminal: null, ssh: null, ide: null, absence: 'This pane has closed.' });
  expect((await world.api('GET', '/attach?pane=0&task=t-001')).status).toBe(422);
});

test("a task's ways lead to its agent and its worktree", async ({ world }) => {
  const bench = new Workbench(world);
  await world.start();
  const task = await bench.create('Add a file\nrun: touch new.txt');
  await expect.poll(async () => (await task.get()).status).toBe('review');
  const { worktree, pane_id } = await task.get();
  const { ssh, ide } = (await world.api('GET', `/attach?task=${task.id}&host=[::1]`)).body;
  expect(ide).toEqual({ folder: worktree, url: null, setting: 'attach.ide.local' });
  expect(ssh).toMatchObject({
    url: `ssh://${userInfo().username}@[::1]`,
    line: expect.stringContaining(pane_id),
  });
});
