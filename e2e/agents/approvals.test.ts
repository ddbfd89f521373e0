import { describe, expect } from 'vitest';
import { test } from './agent.ts';
import { NEW_FILE } from './models/scripts.ts';
import { AGENT_NAMES } from './setups.ts';

const YES = /^(Yes|Allow once)/;
const NO = /^(No|Reject)/;

describe.each(AGENT_NAMES)('%s', (name) => {
  test('text cannot approve, a refusal refuses, and an approval runs the command', async ({ launch }) => {
    const agent = await launch(name);
    await agent.say('Create the marker file\nplease do:bash');
    const first = await agent.asks('marker.txt');
    expect(first.partial).toBe(false);
    expect((await agent.pane.message({ text: 'no thanks' })).status).toBe(409);
    await agent.choose(first, NO);

    await agent.say('Try again do:bash');
    const second = await agent.asks('marker.txt');
    expect([second.prompt_id === first.prompt_id, agent.made('marker.txt')]).toEqual([false, false]);
    await agent.choose(second, YES);
    await expect.poll(() => agent.made('marker.txt')).toBe(true);
    await agent.when('to finish', (pane) => pane.detail === 'complete');
  });

  test('an edit shows its diff, and a refusal can say what to do instead', async ({ launch }) => {
    const agent = await launch(name, { cols: 60 });
    await agent.say('do:edit');
    await agent.choose(await agent.asks('isHealthy'), NO, { text: 'Use a route\ninstead' });
    await expect.poll(() => agent.model.heard).toMatch(/Use a route(\n|\\n)instead/);
    expect(agent.made(NEW_FILE.name)).toBe(false);

    await agent.say('do:edit');
    await agent.choose(await agent.asks('isHealthy'), YES);
    await expect.poll(() => agent.made(NEW_FILE.name)).toBe(true);
  });

  test('a command that does not fit is whole on its card, or marked as partial', async ({ launch }) => {
    const agent = await launch(name, { cols: 160, rows: 24 });
    await agent.say('do:long');
    const { context, partial } = await agent.asks('steps.txt');
    expect(partial || (context.includes('step 1"') && context.includes('step 40"'))).toBe(true);
  });
});

test.for(['claude', 'gemini'])(
  '%s: approving one command does not approve the next',
  async (name, { launch }) => {
    const agent = await launch(name);
    await agent.say('do:twice');
    const first = await agent.asks('first.txt');
    await agent.choose(first, YES);
    const second = await agent.asks('second.txt');
    expect((await agent.pane.answer({ type: 'choice', value: 1, prompt_id: first.prompt_id })).status).toBe(
      409,
    );
    await agent.choose(second, NO);
    await agent.idle();
    expect(agent.made('second.txt')).toBe(false);
  },
);

test.for(['claude', 'gemini', 'opencode'])('%s: a fetch names its address', async (name, { launch }) => {
  const agent = await launch(name);
  await agent.say('do:fetch');
  await agent.choose(await agent.asks('/guide'), NO);
  await agent.idle();
});

test('claude: a dialog behind a draft is answered, and the draft is kept', async ({ launch }) => {
  const agent = await launch('claude');
  await agent.say('do:twice');
  await agent.choose(await agent.asks('first.txt'), YES);
  await agent.choose(await agent.asks('second.txt'), NO);
  await agent.idle();
  await agent.press('do:bash', 'Enter', 'and also');
  const question = await agent.when('to ask', (pane) => pane.prompt_id && pane.draft === 'and also');
  await agent.choose(question, YES, { replace_draft: question.draft });
  await expect.poll(() => agent.made('marker.txt')).toBe(true);
  expect((await agent.world.api('GET', '/audit')).body[0].context).toContain('and also');
});

test('gemini: a question from a running command is answered there', async ({ launch }) => {
  const agent = await launch('gemini');
  await agent.say('do:inner');
  await agent.choose(await agent.asks('Allow execution'), YES);
  await agent.answer(await agent.when('to ask', (pane) => pane.input_type === 'confirm'), true);
  await expect.poll(() => agent.model.heard).toContain('reply=y');
});

test('opencode: a lasting grant takes its second step, and a sub-agent hears a reason', async ({
  launch,
}) => {
  const agent = await launch('opencode');
  await agent.say('do:task');
  await agent.choose(await agent.asks('marker.txt'), NO, { text: 'Use make' });
  await expect.poll(() => agent.model.results.join()).toContain('Use make');

  await agent.say('do:bash');
  await agent.choose(await agent.asks('marker.txt'), /always/);
  await agent.choose(await agent.asks('Always allow'), /Confirm/);
  await expect.poll(() => agent.made('marker.txt')).toBe(true);
});

test.for(AGENT_NAMES)(
  '%s: a tall command is refused with a note of several rows',
  async (name, { launch }) => {
    const agent = await launch(name, { cols: 80, rows: 24 });
    await agent.say('do:long');
    const text = 'Do not write all of these steps by hand, since a loop would be shorter.\nUse seq';
    await expect
      .poll(async () => {
        // Gemini draws a tall dialog again, with more of the command, and that is a new question.
        const { prompt_id, options } = await agent.asks('steps.txt');
        const value = options.findIndex((option) => NO.test(option)) + 1;
        const { body } = await agent.pane.answer({ type: 'choice', value, text, prompt_id });
        return body.error?.code === 'stale_prompt' ? undefined : body;
      })
      .toBeDefined();
    await expect.poll(() => agent.model.heard).toContain('Use seq');
  },
);
