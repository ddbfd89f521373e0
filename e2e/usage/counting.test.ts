import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { usageReportSchema } from '@beckon/shared/protocol/usage';
import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { PRICES, spend, spendInTask, spending, usageOf, zoneAtNoon } from '../fixtures/spending.ts';
import { beginTranscript } from '../fixtures/transcript.ts';
import { listenOverSse } from '../support/streams.ts';
import { Workbench } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const SESSION = '11111111-1111-4111-8111-111111111111';
const DAY_MS = 86_400_000;
const costs = (shares) => shares.map(({ name, cost }) => [name, cost]);

test('history is counted by day, project, agent and model, and outlasts its transcripts', async ({
  world,
}) => {
  const bench = new Workbench(world, { web: {} }, { usage: { ...PRICES, time_zone: zoneAtNoon() } });
  spend(world, 2, { cwd: join(bench.repositories.web.path, 'src') });
  spend(world, 3, { cwd: `${bench.repositories.web.path}-old`, at: Date.now() - 2 * DAY_MS });
  spend(world, 1, { model: 'claude-sonnet-4-6' });
  const unknown = world.write('.claude/projects/any/unknown.jsonl', spending(7, { model: 'unheard-of' }));
  await world.start();
  const report = usageReportSchema.strict().parse(await usageOf(world, '?days=3'));
  expect(report.total).toMatchObject({ calls: 4, tokens: 13_000, cost: 5.015, unpriced_tokens: 7000 });
  expect(report.by_day.map(({ cost }) => cost)).toEqual([3, 0, 2.015]);
  expect(costs(report.by_project)).toEqual([
    [join(world.dir, 'web-old'), 3],
    ['web', 2],
    ['/srv/notes', 0.015],
  ]);
  expect(costs(report.by_model)).toEqual([
    ['demo', 5],
    ['claude-sonnet-4-6', 0.015],
    ['unheard-of', null],
  ]);
  expect(costs(report.by_agent)).toEqual([['claude', 5.015]]);
  expect((await usageOf(world, '?days=1')).total.cost).toBe(2.015);
  expect((await world.api('GET', '/usage?days=0')).status).toBe(422);

  await world.stop('SIGKILL');
  rmSync(unknown);
  await world.start();
  expect(await usageOf(world, '?days=3')).toEqual(report);
});

test('a pane shows what its agent has spent, with no request for it, and again after a restart', async ({
  world,
}) => {
  world.write('state/config.yaml', JSON.stringify({ usage: PRICES }));
  await world.start();
  const heard = await listenOverSse(world);
  const { pane, show } = await openAgent(world);
  const own = { session: SESSION };
  const path = await beginTranscript(
    world,
    pane,
    SESSION,
    spending(5, { ...own, at: Date.now() - DAY_MS }) + spending(1, own),
  );
  spend(world, 9);
  show({ working: true });
  await heard.first('pane_update', ({ usage }) => usage?.cost === 1);
  await heard.first('usage_update');
  appendFileSync(path, spending(0.5, own));
  show({ said: 'Done.' });
  await heard.first('pane_update', ({ usage }) => usage?.cost === 1.5);

  await world.stop();
  await world.start();
  expect((await pane.listed()).usage).toEqual({ tokens: 1500, cost: 1.5, unpriced_tokens: 0 });
});

test('a task keeps its cost once its worktree has gone', async ({ world }) => {
  const bench = new Workbench(world, { web: {} }, { usage: PRICES });
  await world.start();
  const heard = await listenOverSse(world);
  const task = await bench.create(`Add the notes\n${spendInTask(0.75)}\nrun: touch notes.txt`);
  await heard.first('task_update', ({ usage }) => usage?.cost === 0.75);
  await task.approve();
  expect((await task.done()).usage).toMatchObject({ cost: 0.75 });
  const { by_task, by_project } = await usageOf(world);
  expect([by_task, by_project]).toMatchObject([
    [{ name: task.id, title: expect.stringContaining('Add the notes') }],
    [{ name: 'web', cost: 0.75 }],
  ]);
});

test('without an agent, nothing of usage is loaded until it is asked for', async ({ world }) => {
  const record = world.write(
    'record.cjs',
    `const { prototype } = require('node:module');
     const { load } = prototype;
     prototype.load = function (path) {
       require('node:fs').appendFileSync('loaded', path + '\\n');
       return load.call(this, path);
     };`,
  );
  const hasLoaded = (text) =>
    world
      .read('loaded')
      .trim()
      .split('\n')
      .some((path) => readFileSync(path, 'utf8').includes(text));
  spend(world, 1);
  await world.start({ env: { NODE_OPTIONS: `--require=${record}` } });
  await (await world.open(sh.ask('TYPE: text', 'PROMPT: Name?') + sh.drain)).waiting();
  expect((await world.api('GET', '/usage/budgets')).body).toEqual([]);
  expect([hasLoaded('token_usage_record'), hasLoaded('input_mtok')]).toEqual([false, false]);
  await usageOf(world);
  expect([hasLoaded('token_usage_record'), hasLoaded('input_mtok')]).toEqual([true, true]);
});
