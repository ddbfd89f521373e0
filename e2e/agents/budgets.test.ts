import { join } from 'node:path';
import { expect } from 'vitest';
import { PRICES, spend, usageOf, zoneAtNoon } from '../fixtures/spending.ts';
import { Workbench } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { until, type World } from '../support/world.ts';
import { Model } from './models/model.ts';
import { SETUPS } from './setups.ts';
import { allowUntil, SLOW_MS } from './task-bench.ts';

const PROVIDERS = { claude: 'anthropic', codex: 'openai' };
const STOPPED = /^A budget stopped its agent\..*Today's budget is used up.*midnight/;

/** One place among the agents, who reach their model through the proxy. */
async function underBudget(world: World, name: keyof typeof PROVIDERS, budgets: object) {
  const model = new Model(SETUPS[name].api, join(world.dir, 'web'));
  await model.start();
  world.cleanUps.push(() => model.stop());
  SETUPS[name].prepare(world, model);
  const codexConfig = world.read('.codex/config.toml');
  world.write('.codex/config.toml', codexConfig.replace(/^(model_provider |base_url|env_key).*/gm, ''));
  world.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = '1';
  const config = {
    usage: { ...PRICES, time_zone: zoneAtNoon() },
    api_proxy: { [PROVIDERS[name]]: { upstream: model.url, key: 'the-real-key' } },
    agents: { shell: { command: ['sh', '-c', 'touch other.txt', '{prompt}'] } },
    tasks: { max_agents: 1 },
    budgets,
  };
  const bench = new Workbench(world, { web: { agent: name }, api: { agent: 'shell' } }, config);
  await world.start();
  return { model, bench };
}

async function restartWith(world: World, budgets: object): Promise<void> {
  await world.stop();
  world.write(
    'state/config.yaml',
    JSON.stringify({ ...JSON.parse(world.read('state/config.yaml')), budgets }),
  );
  await world.start();
}

test.for(['claude', 'codex'] as const)(
  'a task whose %s the proxy refuses names the budget, frees its place, and goes on when there is room',
  async (name, { world }) => {
    const { model, bench } = await underBudget(world, name, { project: 5 });
    const task = await bench.create('Add the marker do:bash');
    const asks = async () => (await task.get()).agentStatus === 'waiting';
    await until('its question', async () => model.messages.length > 0 && (await asks()), SLOW_MS);
    spend(world, 6, { cwd: bench.repositories.web.path });
    await usageOf(world);
    const held = await allowUntil(task, 'to be held', ({ waits_for }) => waits_for === 'budget');
    expect(held.budget).toMatch(/^A budget stopped its agent\. Today's budget for web is used up.*midnight/);
    const screen = await world.tmux('capture-pane', '-p', '-t', held.pane_id);
    expect(screen).toMatch(name === 'claude' ? /midnight.*budgets\.project.*restart/s : /Quota exceeded/);
    expect((await task.patch('retry')).body.error.message).toContain(held.budget);
    await (await bench.create('Something else', { project: 'api' })).ready();

    await restartWith(world, { project: 50 });
    await allowUntil(task, 'to be ready', ({ ready }) => ready);
    expect(model.messages.filter((text) => text.includes('Go on from where'))).toHaveLength(1);
  },
);

test('a prompt that Claude Code hands back at the interrupt is sent again when there is room', async ({
  world,
}) => {
  const { model, bench } = await underBudget(world, 'claude', { day: 1, interrupt: true });
  const task = await bench.create('Work long do:hang');
  const timesAsked = () => model.messages.filter((text) => text.includes('Work long do:hang')).length;
  await until('the call', timesAsked, SLOW_MS);
  spend(world, 2);
  await usageOf(world);
  const { budget } = await task.when('to be held', ({ waits_for }) => waits_for === 'budget', SLOW_MS);
  expect(budget).toMatch(STOPPED);
  expect(budget).toContain('The prompt is back in its composer');

  await restartWith(world, { day: 50, interrupt: true });
  await until('the prompt again', () => timesAsked() === 2, SLOW_MS);
  expect(await task.get()).toMatchObject({ status: 'running', problem: null });
});

test('a message to an agent that a budget has stopped takes the place of going on', async ({ world }) => {
  const { model, bench } = await underBudget(world, 'claude', { day: 1, interrupt: true });
  const task = await bench.create('Work long do:hang');
  await until('the call', () => model.messages.length > 0, SLOW_MS);
  spend(world, 2);
  await usageOf(world);
  const { uid } = await task.when('to be held', ({ waits_for }) => waits_for === 'budget', SLOW_MS);
  expect((await world.pane(uid).message({ text: 'Do this instead' })).status).toBe(200);
  // The proxy still refuses, so it is held again, now without a prompt to send.
  await task.when('to be held anew', ({ budget }) => budget && !budget.includes('composer'), SLOW_MS);
  expect((await task.get()).budget).toMatch(STOPPED);
});
