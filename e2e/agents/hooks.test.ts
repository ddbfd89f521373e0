import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, vi } from 'vitest';
import { listenOverSse } from '../support/streams.ts';
import { until } from '../support/world.ts';
import { Agent, test } from './agent.ts';
import { Model } from './models/model.ts';
import { LONG_COMMAND } from './models/scripts.ts';
import { AGENT_NAMES, SETUPS } from './setups.ts';

vi.mock('./models/scripts.ts', async (original) => {
  const lines = Array.from(
    { length: 50 },
    (_, n) => `export const step${n} = '${'and so on '.repeat(n % 9)}';\n`,
  );
  return { ...(await original()), NEW_FILE: { name: 'steps.js', content: lines.join('') } };
});

const YES = /^(Yes|Allow once)/;
const TRUST = /^Trust all/i;
const SMALL = { cols: 80, rows: 24 };

async function install(world, name) {
  expect((await world.beckon(['hooks', 'install', name])).exitCode).toBe(0);
  // Stands in for the package that OpenCode downloads with its first plugin, and that Beckon's does not use.
  const dependencies = { '@opencode-ai/plugin': '*' };
  world.write('.config/opencode/node_modules/.keep', '');
  world.write('.config/opencode/package-lock.json', JSON.stringify({ packages: { '': { dependencies } } }));
}

async function trustHooks(world) {
  const asked = await until(
    'Codex to ask about its hooks',
    async () => {
      const { body } = await world.api('GET', '/panes');
      return body.find((pane) => pane.options?.some((option) => TRUST.test(option)));
    },
    60_000,
  );
  const value = asked.options.find((option) => TRUST.test(option));
  const { body } = await world
    .pane(asked.pane_id)
    .answer({ type: 'choice', value, prompt_id: asked.prompt_id });
  expect(body.state).toBe('confirmed');
}

async function launchHooked(world, launch, name) {
  await install(world, name);
  await world.start();
  const [agent] = await Promise.all([launch(name, SMALL), name === 'codex' && trustHooks(world)]);
  return agent;
}

/** Codex's server outlives its panes. Only processes that were started in this world have its home. */
function endProcessesOf(world) {
  for (const pid of readdirSync('/proc').filter(Number)) {
    try {
      const isOurs = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`HOME=${world.dir}`);
      if (isOurs && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('app-server'))
        process.kill(Number(pid), 'SIGKILL');
    } catch {
      // It has ended, or is another user's.
    }
  }
}

async function approveLongCommand(agent) {
  const heard = await listenOverSse(agent.world);
  await agent.say('do:long');
  const whole = await agent.when('to show the whole command', (pane) => pane.context?.includes(LONG_COMMAND));
  expect(whole.partial).toBe(false);
  // It is the card that was first shown cut off.
  expect((await heard.first('pane_update', ({ prompt_id }) => prompt_id === whole.prompt_id)).partial).toBe(
    true,
  );
  await agent.choose(whole, YES);
  await agent.when('to finish', (pane) => pane.detail === 'complete');
  expect((await agent.world.api('GET', '/audit')).body[0].context).toBe(whole.context);
}

describe.each(AGENT_NAMES)('%s', (name) => {
  test('hooks name the session and complete a card, and are silent with the relay down', async ({
    world,
    launch,
  }) => {
    const agent = await launchHooked(world, launch, name);
    await approveLongCommand(agent);
    expect((await agent.pane.get()).session_id).toMatch(/^[\w-]{20,}$/);
    const { agents } = (await world.api('GET', '/hooks')).body;
    expect(agents.find(({ agent }) => agent === name)).toMatchObject({
      state: 'installed',
      last_report_at: expect.any(String),
    });

    // No hook tells of an interrupt.
    await agent.say('do:hang');
    await expect.poll(() => agent.model.heard).toContain('do:hang');
    const { turn_id } = await agent.when('to work', (pane) => pane.status === 'running');
    expect((await agent.pane.interrupt({ turn_id })).body.state).toBe('confirmed');
    await agent.idle();

    await world.stop('SIGKILL');
    await agent.press('-l', ' do:marker');
    await expect.poll(() => agent.screen()).toContain('do:marker');
    await expect
      .poll(
        async () => {
          if (!agent.model.heard.includes('do:marker')) await agent.press('Enter');
          return agent.screen();
        },
        { interval: 500 },
      )
      .toContain('Deploy to production?');
    expect(await agent.screen()).not.toMatch(/hook (error|fail)|beckon-hook|curl/i);
  });

  test('without hooks, the transcript completes a card', async ({ launch }) => {
    await approveLongCommand(await launch(name, SMALL));
  });
});

test.for(['claude', 'gemini', 'opencode'])(
  '%s: a tall diff is shown whole',
  async (name, { world, launch }) => {
    const agent = await launchHooked(world, launch, name);
    await agent.say('do:edit');
    const isWhole = ({ context = '' }) => context.includes('step0 ') && context.includes('step49 ');
    expect((await agent.when('to show the whole diff', isWhole)).partial).toBe(false);
  },
);

test('codex: two panes in one folder that share a server each get their own session', async ({ world }) => {
  const model = new Model(SETUPS.codex.api, join(world.dir, 'work'));
  mkdirSync(model.folder);
  await model.start();
  await install(world, 'codex');
  await world.start();
  const command = SETUPS.codex.prepare(world, model).replace('--no-daemon', '');
  const open = async () =>
    new Agent('codex', world, await world.open(`cd work; exec ${command}`, SMALL), model);
  try {
    const first = await open();
    await trustHooks(world);
    await expect.poll(() => first.screen()).toMatch(SETUPS.codex.ready);
    const second = await open();
    await expect.poll(() => second.screen()).toMatch(SETUPS.codex.ready);

    await approveLongCommand(second);
    const { session_id } = await second.when('to name its session', (pane) => pane.session_id);
    expect((await first.pane.get()).session_id).toBeUndefined();
    await first.say('Hello');
    expect((await first.when('to name its session', (pane) => pane.session_id)).session_id).not.toBe(
      session_id,
    );
    expect((await second.pane.get()).session_id).toBe(session_id);
  } finally {
    model.stop();
    endProcessesOf(world);
  }
});
