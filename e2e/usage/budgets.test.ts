import { join } from 'node:path';
import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { PRICES, spend, spendInTask, usageOf, zoneAtNoon } from '../fixtures/spending.ts';
import { startPushService } from '../support/push-service.ts';
import { listenOverSse } from '../support/streams.ts';
import { Workbench } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { ROOT, until, type World } from '../support/world.ts';

const usage = { ...PRICES, time_zone: zoneAtNoon() };

async function spendAndCount(world: World, dollars: number, more = {}) {
  spend(world, dollars, more);
  return (await usageOf(world)).budgets;
}

test('one alert comes at 80% and one at 100%, also across a restart', async ({ world }) => {
  const service = await startPushService();
  const notify = { push_origins: [service.origin], hold_seconds: 0 };
  world.write('state/config.yaml', JSON.stringify({ usage, notify, budgets: { day: '$10' } }));
  await world.start();
  const mailbox = service.mailbox();
  const { headers } = await world.pair();
  await world.api('POST', '/push/subscription', mailbox.subscription, headers);
  const next = async () => JSON.stringify(await mailbox.next());

  expect(await spendAndCount(world, 7.99)).toMatchObject([{ kind: 'day', state: 'ok', spent: 7.99 }]);
  await spendAndCount(world, 0.01);
  expect(await next()).toContain("Today's budget is at 80%: $8.00 of $10.00.");
  await spendAndCount(world, 1);
  await world.stop();
  await world.start();
  await spendAndCount(world, 1);
  expect(await next()).toContain("Today's budget is used up: $10.00 of $10.00.");
  await spendAndCount(world, 1);
  await spendAndCount(world, 1, { model: 'unheard-of' });
  expect(await next()).toContain('unheard-of has no known price');
});

test("a project's spent budget holds its tasks, also across a restart, and no others", async ({ world }) => {
  const bench = new Workbench(
    world,
    { web: {}, api: {} },
    { usage, budgets: { project: 50, projects: { Web: 2 } } },
  );
  await world.start();
  await spendAndCount(world, 2.5, { cwd: bench.repositories.web.path });
  const held = await bench.create('run: touch held.txt');
  const waiting = {
    status: 'backlog',
    waits_for: 'budget',
    budget:
      "Today's budget for web is used up: $2.50 of $2.00. " +
      `There is room again at midnight (${usage.time_zone}), ` +
      'or once you raise its limit under budgets.projects in config.yaml and restart the relay.',
  };
  expect(await held.get()).toMatchObject(waiting);
  await (await bench.create('run: touch free.txt', { project: 'api' })).ready();
  expect((await world.beckon(['task', 'list'])).stdout).toContain('waits for room in a budget');

  await world.stop('SIGKILL');
  await world.start();
  const heard = await listenOverSse(world);
  await spendAndCount(world, 1, { cwd: bench.repositories.web.path });
  await heard.first('task_update', ({ id, budget }) => id === held.id && budget?.includes('$3.50'));
  expect(bench.heard()).toHaveLength(1);
});

test('a task that waits for room starts with the next day', async ({ world }) => {
  const bench = new Workbench(world, { web: {} }, { usage, budgets: { day: 1 } });
  await world.start({ env: { NODE_OPTIONS: `--import=${join(ROOT, 'e2e/fixtures/shifted-clock.mjs')}` } });
  const shiftClock = (ms) => {
    world.write('shift', String(ms));
    world.relay.kill('SIGUSR2');
    return until('the jump', () => world.read('shifted') === String(ms));
  };
  // The relay looks for a new day on the minute, so it is sent to yesterday just before one.
  await shiftClock(-86_400_000 + 54_000 - (Date.now() % 60_000));
  const heard = await listenOverSse(world);
  await spendAndCount(world, 1);
  const held = await bench.create('run: touch held.txt');
  await heard.first('usage_update');
  expect((await held.get()).waits_for).toBe('budget');
  await shiftClock(0);
  await held.when('to be ready', ({ ready }) => ready);
});

test("a task's own budget holds its next phase, and refuses a rejection, but not an approval", async ({
  world,
}) => {
  const bench = new Workbench(world, { web: {} }, { usage, budgets: { task: 1 } });
  await world.start();
  const task = await bench.create(`${spendInTask(1.25)}\nrun: touch notes.txt`);
  await task.when('to be ready, and dear', ({ ready, usage }) => ready && usage);
  const { status, body } = await task.patch('reject', { note: 'More' });
  expect([status, body.error]).toEqual([
    409,
    { code: 'over_budget', message: expect.stringContaining('$1.25 of $1.00') },
  ]);
  await task.approve();
  expect((await task.done()).outcome).toBe('merged');
  expect((await world.api('GET', '/usage/budgets')).body).toEqual([]);

  const planned = await bench.create(`${spendInTask(1)}\nrun: echo Steps > .beckon-task/plan.md`, {
    phase: 'plan',
  });
  await planned.when('to have a plan, and be dear', ({ ready, usage }) => ready && usage);
  await planned.approve();
  expect(await planned.get()).toMatchObject({ phase: 'execute', waits_for: 'budget' });
  await world.stop();
  world.write(
    'state/config.yaml',
    JSON.stringify({ ...JSON.parse(world.read('state/config.yaml')), budgets: { task: 5 } }),
  );
  await world.start();
  await planned.when('to go on', ({ sessions }) => sessions.length === 2);
});

test('an agent is interrupted once, and never in a dialog', async ({ world }) => {
  world.write('state/config.yaml', JSON.stringify({ usage, budgets: { day: 1, interrupt: true } }));
  await world.start();
  const heard = await listenOverSse(world);
  const { pane, show, acts } = await openAgent(world, { command: 'npm test', next: { working: true } });
  const { prompt_id } = await pane.waiting();
  const afterNews = async () => {
    const before = heard.all('usage_update').length;
    await spendAndCount(world, 1);
    await until('the news', () => heard.all('usage_update').length > before);
  };
  await afterNews();
  await afterNews();
  expect(world.read('got')).toBe('');

  await pane.answer({ type: 'choice', value: 1, prompt_id });
  await expect.poll(acts).toEqual([{ command: 'npm test', choice: 1 }, { interrupted: true }]);
  await pane.when('to rest', ({ status }) => status === 'idle');
  await world.stop();
  show({ working: true });
  await world.start();
  await pane.when('to work again', ({ status }) => status === 'running');
  const later = await listenOverSse(world);
  await spendAndCount(world, 1);
  await later.first('usage_update');
  const audit = (await world.api('GET', '/audit?action=interrupt')).body;
  expect(audit.filter(({ state }) => state !== 'refused')).toMatchObject([
    { device: 'budget', state: 'confirmed' },
  ]);
  expect((await pane.get()).status).toBe('running');
});

test('unless it is chosen, no agent is interrupted', async ({ world }) => {
  world.write('state/config.yaml', JSON.stringify({ usage, budgets: { day: 1 } }));
  await world.start();
  await openAgent(world, { working: true });
  await spendAndCount(world, 1);
  const heard = await listenOverSse(world);
  expect(await spendAndCount(world, 1)).toMatchObject([{ state: 'spent' }]);
  await heard.first('usage_update');
  expect([(await world.api('GET', '/audit')).body, world.read('got')]).toEqual([[], '']);
});
