import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { FarSide } from '../support/far-side.ts';
import { until } from '../support/until.ts';
import { type Agent, test } from './agent.ts';
import { DONE, GREETING, LONG_COMMAND } from './models/scripts.ts';
import { AGENT_NAMES } from './setups.ts';

const RESUME = {
  claude: '--continue',
  codex: 'resume --last',
  gemini: '--resume latest',
  opencode: '--continue',
};
const CLEAR = { claude: '/clear', codex: '/new', gemini: '/clear', opencode: '/new' };

const read = async ({ world, pane }: Agent) => (await world.api('GET', `${pane.path}/conversation`)).body;

async function said(agent: Agent, kind = 'user') {
  const entries = (await read(agent)).entries.filter((entry) => entry.kind === kind);
  return entries.map(({ text }) => text).filter((text) => !text.startsWith('/'));
}

async function calls(agent: Agent) {
  return (await read(agent)).entries.flatMap(({ text, tool }) => (tool ? [[text, tool.state]] : []));
}

async function turn(agent: Agent, text: string) {
  await agent.say(text);
  await agent.when('to finish', (pane) => pane.detail === 'complete');
}

describe.each(AGENT_NAMES)('%s', (name) => {
  test('its conversation is found with no hook, and follows a resume and a new start', async ({ launch }) => {
    const agent = await launch(name);
    await turn(agent, 'Good morning');
    await expect.poll(() => said(agent, 'assistant')).toEqual([GREETING]);
    const first = await read(agent);
    expect(first.facts).toMatchObject({ session_id: expect.any(String), model: expect.any(String) });

    await agent.say('Run the steps do:long');
    await agent.asks('step');
    expect(await said(agent)).toContain('Good morning');
    // Older releases of Gemini CLI record a call only with its result.
    if (name !== 'gemini') await expect.poll(() => calls(agent)).toEqual([[LONG_COMMAND, 'pending']]);
    // Gemini CLI lays a tall dialog out twice, and an answer to the first is refused.
    await until('the approval', async () => {
      await agent.choose(await agent.asks('step'), /^(Yes|Allow once)/);
      return true;
    });
    await expect.poll(() => said(agent, 'assistant')).toEqual([GREETING, DONE]);
    expect(await calls(agent)).toEqual([[LONG_COMMAND, 'done']]);

    await agent.world.tmux('kill-pane', '-t', agent.pane.id);
    const resumed = await launch(name, { flags: RESUME[name] });
    await expect.poll(() => said(resumed)).toEqual(['Good morning', 'Run the steps do:long']);

    await resumed.idle();
    await resumed.pane.message({ text: CLEAR[name] });
    await expect.poll(() => said(resumed)).toEqual([]);
    // While the agent redraws it has no composer, and a message is refused.
    await until(
      'a message to be taken',
      async () => (await resumed.pane.message({ text: 'Something new' })).status === 200,
    );
    await expect.poll(() => said(resumed)).toEqual(['Something new']);
    expect((await read(resumed)).conversation_id).not.toBe(first.conversation_id);
  });

  test('on a remote source it is approved, and its conversation is read there', async ({ launch, world }) => {
    const far = await FarSide.start(world);
    // So that nothing is found in the relay's own home.
    await world.start({ env: { HOME: join(world.dir, 'elsewhere') } });
    const agent = await launch(name, { far });
    await turn(agent, 'Good morning');
    await agent.say('Run the steps do:long');
    await until('the approval', async () => {
      await agent.choose(await agent.asks('step'), /^(Yes|Allow once)/);
      return true;
    });
    await expect.poll(() => said(agent, 'assistant')).toEqual([GREETING, DONE]);
    expect(await calls(agent)).toEqual([[LONG_COMMAND, 'done']]);
  });

  test('two in one folder are never confused', async ({ launch }) => {
    const one = await launch(name);
    await turn(one, 'The same words');
    const other = await launch(name);
    await other.idle();
    expect(await said(other)).toEqual([]);

    await turn(other, 'The same words');
    const ids = (await Promise.all([one, other].map(read))).map(({ conversation_id }) => conversation_id);
    expect(ids[1] === null || ids[1] !== ids[0]).toBe(true);

    await turn(one, 'Fix the login form');
    await turn(other, 'Write the release notes');
    await expect.poll(() => said(one)).toEqual(['The same words', 'Fix the login form']);
    await expect.poll(() => said(other)).toEqual(['The same words', 'Write the release notes']);
  });
});
