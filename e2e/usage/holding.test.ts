import { expect } from 'vitest';
import { PRICES, spend, spendInTask, usageOf, zoneAtNoon } from '../fixtures/spending.ts';
import { listenOverSse } from '../support/streams.ts';
import { Workbench, waitFor } from '../support/tasks.ts';
import { test } from '../support/test.ts';

const usage = { ...PRICES, time_zone: zoneAtNoon() };

test('what was spent outside any pane is counted before a task starts', async ({ world }) => {
  const bench = new Workbench(world, { web: {} }, { usage, budgets: { day: 1 } });
  await world.start();
  await usageOf(world);
  spend(world, 2);
  const task = await bench.create('run: touch held.txt');
  expect(await task.get()).toMatchObject({ status: 'backlog', waits_for: 'budget', sessions: [] });
});

test('what was spent while the relay was down is counted before a task starts', async ({ world }) => {
  const config = { usage, budgets: { day: 1 }, tasks: { agent: 'talker', max_agents: 1 } };
  const bench = new Workbench(world, { web: {} }, config);
  await world.start();
  await bench.create(`run: touch ~/begun; ${waitFor('never')}`);
  await bench.reached('begun');
  const next = await bench.create('run: touch held.txt');
  await world.stop();
  spend(world, 2);
  const roomier = { ...JSON.parse(world.read('state/config.yaml')), tasks: { max_agents: 2 } };
  world.write('state/config.yaml', JSON.stringify(roomier));
  await world.start();
  const settled = await next.when('to be held or start', ({ waits_for }) => waits_for !== 'place');
  expect(settled).toMatchObject({ waits_for: 'budget', sessions: [] });
});

test('work in review shows the budget that a rejection would meet, and then names it', async ({ world }) => {
  const bench = new Workbench(world, { web: {} }, { usage, budgets: { day: 1 } });
  await world.start();
  const task = await bench.create(`${spendInTask(0.25)}\nrun: touch notes.txt`);
  await task.when('to be ready, and counted', ({ ready, usage }) => ready && usage);
  const heard = await listenOverSse(world);
  spend(world, 1);
  await usageOf(world);
  await heard.first('task_update', ({ status, budget_kind }) => status === 'review' && budget_kind === 'day');

  await task.patch('reject', { note: 'More' });
  const words =
    /used up: \$1\.25 of \$1\.00\. There is room again at midnight.*budgets\.day.*restart the relay/;
  expect((await task.patch('approve')).body.error.message).toMatch(words);
  const { stdout } = await world.beckon(['task', 'show', task.id]);
  expect(stdout).toMatch(words);
  expect(stdout).toMatch(/^Cost +\$0\.25 at list prices/m);
});

test('a limit below a cent reads as it was set, and tokens without a price are marked', async ({ world }) => {
  const bench = new Workbench(world, { api: {}, web: {} }, { usage, budgets: { project: 0.001 } });
  await world.start();
  spend(world, 0.08, { cwd: bench.repositories.web.path });
  spend(world, 0.002, { cwd: bench.repositories.api.path });
  spend(world, 1, { cwd: bench.repositories.api.path, model: 'unheard-of' });
  expect((await usageOf(world)).budgets).toMatchObject([
    { text: "Today's budget for api is used up: $0.002+ of $0.001.", unpriced_tokens: 1000 },
    { text: "Today's budget for web is used up: $0.08 of $0.001.", unpriced_tokens: 0 },
  ]);
});

test.for([
  [{ projects: { WEB: 1, wbe: 2 } }, /names \\?"wbe\\?", which is no project.* The projects are: web\./],
  [{ interrupt: true }, /budgets\.interrupt .* no limit is set/],
] as const)('budgets: %j is warned of, in the log and the report', async ([budgets, words], { world }) => {
  new Workbench(world, { web: {} }, { budgets });
  await world.start();
  await expect.poll(() => world.relayLog).toMatch(words);
  expect((await usageOf(world)).warnings).toEqual([expect.stringMatching(words)]);
});
