import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { explanationSchema } from '@beckon/shared/protocol/rules';
import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const FILE = 'state/adapters.yaml';
const addingError = (pattern) =>
  `adapters:\n  claude:\n    transcript:\n      error: { add: '${pattern}' }\n`;

test('a pane is read again however the file is saved, and a broken one changes nothing', async ({
  world,
}) => {
  await world.start();
  const { pane } = await openAgent(world, { error: 'Gateway melted' });
  const becomes = (status) => pane.when(status, (now) => now.status === status);
  const path = join(world.dir, FILE);
  await becomes('idle');

  world.write(FILE, addingError('^Gateway'));
  await becomes('error');
  renameSync(world.write('next.yaml', addingError('(^Gateway')), path);
  await expect.poll(() => world.relayLog).toMatch(/adapters.yaml, line 4: .*Unterminated group/);
  expect((await world.api('GET', '/rules')).body.faults).toHaveLength(1);
  expect((await pane.get()).status).toBe('error');

  rmSync(path);
  await becomes('idle');
  symlinkSync(world.write('dotfiles/rules.yaml', addingError('melted')), path);
  await becomes('error');
  renameSync(world.write('next.yaml', 'adapters: { claude: off }'), join(world.dir, 'dotfiles/rules.yaml'));
  await pane.when('no agent', ({ agent }) => agent === null);
  expect((await world.api('GET', '/rules')).body.faults).toEqual([]);
});

test('a pattern that would never end is named, and questions still come', async ({ world }) => {
  world.write(FILE, addingError('(\\w+\\s?)+!'));
  await world.start();
  const agent = await openAgent(world, { error: 'a'.repeat(60) });
  await expect.poll(() => world.relayLog).toMatch(/line 4: .* is set aside/);
  agent.show({ command: 'make' });
  expect((await agent.pane.waiting()).context).toContain('make');
});

test('explain marks the rows of the rule, and saves a case without names or keys', async ({ world }) => {
  await world.start();
  const secret = `sk-ant-${'k3y'.repeat(10)}`;
  const above = `echo "${world.dir}/app on ${hostname()}"; echo ${secret}\n`;
  const pane = await world.open(above + sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.drain);
  await pane.waiting();

  const { body } = await world.api('GET', `${pane.path}/explain`);
  expect(explanationSchema.strict().safeParse(body).error).toBeUndefined();
  const { stdout } = await world.beckon(['explain', pane.id, '--save', 'case.json']);
  expect(stdout).toMatch(/^> +\d+ │ MESSAGE: Deploy\?$/m);
  expect(stdout).toMatch(/^Reading +waiting_input, confirm$/m);
  expect(stdout).toMatch(/^Terminal +blocked in a read, line mode, echo on$/m);

  const saved = world.read('case.json');
  for (const word of [world.dir, ` ${hostname()}`, secret]) expect(saved).not.toContain(word);
  expect(JSON.parse(saved)).toMatchObject({
    agent: 'plain',
    expect: { prompt_contains: 'Deploy?' },
    rows: 24,
  });
  expect((await world.beckon(['explain', pane.id, '--save', 'case.json'])).stderr).toContain('exists');
  const relabelled = await world.beckon(['explain', pane.id, '--save', '-', '--expect', 'not_waiting']);
  expect(JSON.parse(relabelled.stdout).expect).toEqual({ status: 'not_waiting' });

  await world.tmux('kill-pane', '-t', pane.id);
  await pane.when('closed', ({ status }) => status === 'exited');
  expect((await world.beckon(['explain', pane.id])).stderr).toContain('has closed');
});

test('a threshold that is set takes effect at once', async ({ world }) => {
  await world.start();
  const { headers } = await world.pair({ scope: 'read' });
  expect((await world.api('PATCH', '/rules/thresholds', { settle_ms: 1 }, headers)).status).toBe(403);
  expect((await world.api('PATCH', '/rules/thresholds', { settle_ms: 'soon' })).body.error.message).toMatch(
    /^settle_ms: /,
  );
  await world.api('PATCH', '/rules/thresholds', { settle_ms: 1000, quiet_ms: 1200, idle_ms: 60_000 });

  const { pane, show } = await openAgent(world, { working: true });
  await pane.when('work', ({ status, composer }) => status === 'running' && composer);
  const stoppedAt = Date.now();
  show({ said: 'Finished.' });
  const { since } = await pane.when('the end of the turn', ({ detail }) => detail === 'complete');
  // Only lower bounds, which no slow machine can break.
  expect(Date.parse(since) - stoppedAt).toBeGreaterThan(1000);

  const askedAt = Date.now();
  show({ command: 'make' });
  await pane.answer({ type: 'choice', value: 1, prompt_id: (await pane.waiting()).prompt_id });
  const [typed] = (await world.api('GET', '/audit')).body;
  expect([typed.state, Date.parse(typed.at) - askedAt >= 1000]).toEqual([
    expect.stringMatching(/confirmed|delivered/),
    true,
  ]);
});
