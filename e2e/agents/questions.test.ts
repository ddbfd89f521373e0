import { describe, expect } from 'vitest';
import { test } from './agent.ts';
import { AGENT_NAMES } from './setups.ts';

/** Gemini shows its composer first, and until then sends a command to the model as text. */
async function untilCommandsAreLoaded(agent) {
  await agent.idle();
  await agent.press('-l', '/mod');
  await expect.poll(() => agent.screen()).toContain('Manage model');
  await agent.press('C-u');
  await agent.when('to have an empty composer', ({ composer, draft }) => composer && !draft);
}

/** Shift+Tab goes through an agent's modes. */
async function enterPlanMode(agent) {
  for (let pane = await agent.idle(); !/plan/i.test(pane.permission_mode ?? ''); ) {
    const before = pane.permission_mode;
    await agent.press('BTab');
    pane = await agent.when('to change its mode', (now) => now.permission_mode !== before);
  }
}

/** Codex asks its own questions only in plan mode. */
async function launchToAsk(launch, name) {
  const agent = await launch(name);
  if (name === 'codex') await enterPlanMode(agent);
  return agent;
}

/** The page on which the answers are reviewed, where the agent has one. */
async function submitReview(agent) {
  const pane = await agent.when(
    'to review or go on',
    (now) => /submit|review/i.test(now.prompt ?? '') || agent.model.results.length > 0,
  );
  if (agent.model.results.length === 0) await agent.answer(pane, pane.input_type === 'confirm' ? true : 1);
}

describe.each(AGENT_NAMES)('%s', (name) => {
  test('its own question takes an option, or free text', async ({ launch }) => {
    const agent = await launchToAsk(launch, name);
    await agent.say('do:ask');
    await agent.choose(await agent.asks('Which database'), /SQLite/);
    await expect.poll(() => agent.model.results.at(-1)).toContain('SQLite');

    await agent.say('do:ask');
    const question = await agent.asks('Which database');
    if (question.reveal) {
      await agent.reveal();
      await agent.answer(
        await agent.when('to show its field', (pane) => pane.input_type === 'text'),
        'Redis 7',
      );
    } else {
      await agent.choose(question, /^(Type|None of the above)/, { text: 'Redis 7' });
    }
    await expect.poll(() => agent.model.results.at(-1)).toContain('Redis 7');
  });

  test('several questions are answered in turn, a multi-select among them', async ({ launch }) => {
    const agent = await launchToAsk(launch, name);
    await agent.say('do:several');
    await agent.choose(await agent.asks('Which database'), /MongoDB/);
    const features = await agent.asks('Which features');
    expect(features.multi).toBe(name !== 'codex');
    await agent.answer(features, features.multi ? ['Search', 'Coupons'] : 'Coupons');
    await submitReview(agent);
    await expect.poll(() => agent.model.results.join()).toContain('MongoDB');
    expect(agent.model.results.join()).toContain('Coupons');
    expect(agent.model.results.join()).not.toContain('Wishlist');
  });

  test('its model picker is a question', async ({ launch }) => {
    const agent = await launch(name);
    if (name === 'gemini') await untilCommandsAreLoaded(agent);
    await agent.say(name === 'opencode' ? '/models' : '/model');
    const picker = await agent.when('to offer models', (pane) => /model/i.test(pane.prompt ?? ''));
    await agent.answer(picker, name === 'gemini' ? 1 : 2);
  });
});

test.for(['claude', 'gemini', 'opencode'])(
  '%s: a multi-select takes free text too',
  async (name, { launch }) => {
    const agent = await launch(name);
    await agent.say('do:multi');
    let question = await agent.asks('Which features');
    while (!question.option_details.some((option) => option.needs_text)) {
      const before = question.prompt_id;
      await agent.reveal();
      question = await agent.when('to scroll', (pane) => pane.prompt_id && pane.prompt_id !== before);
    }
    const own = question.options[question.option_details.findIndex((option) => option.needs_text)];
    await agent.answer(question, ['Coupons', own], { text: 'Gift cards' });
    await submitReview(agent);
    await expect.poll(() => agent.model.results.join()).toMatch(/Coupons.*Gift cards/);
  },
);

test.for(['claude', 'codex', 'gemini'])('%s: a plan is shown and approved', async (name, { launch }) => {
  const agent = await launch(name);
  await enterPlanMode(agent);
  await agent.say('do:plan');
  const plan = await agent.when(
    'to ask',
    (pane) => pane.context?.includes('/login route') && /^Yes/.test(pane.options[0]),
  );
  const heard = agent.model.heard;
  await agent.choose(plan, /^Yes, (manually|implement)/);
  await expect.poll(() => agent.model.heard.replace(heard.split('\n')[0], '')).toMatch(/approved|implement/i);
});

test('gemini: a question that is only a field takes several lines', async ({ launch }) => {
  const agent = await launch('gemini');
  await agent.say('do:text');
  await agent.answer(await agent.asks('What is it called?'), 'one\ntwo');
  await expect.poll(() => agent.model.results.join()).toMatch(/one\\+n\s*two/);
});

test('codex: a question that does not block is opened and answered', async ({ launch }) => {
  const agent = await launch('codex');
  await agent.say('do:async');
  await agent.when('to fold its question', (pane) => pane.detail === 'possibly_waiting' && pane.reveal);
  await agent.reveal();
  await agent.choose(await agent.asks('Which database'), /Other/, { text: 'Redis 7' });
  await expect.poll(() => agent.model.heard).toContain('Redis 7');
});

test('gemini: a tick is kept as its list scrolls on', async ({ launch }) => {
  const agent = await launch('gemini');
  await agent.say('do:multi');
  await agent.answer(await agent.asks('Which features'), ['Search'], { scroll: true });
  await agent.answer(await agent.when('to scroll', (pane) => pane.options?.[0] === 'Wishlist'), ['Coupons']);
  await expect.poll(() => agent.model.results.join()).toContain('Search, Coupons');
});

test.for(['claude', 'gemini'])('%s: a plan is sent back with feedback', async (name, { launch }) => {
  const agent = await launch(name);
  await enterPlanMode(agent);
  await agent.say('do:plan');
  const plan = await agent.when('to ask', (pane) => pane.option_details?.some((option) => option.needs_text));
  await agent.choose(plan, /^(Tell Claude|Type your feedback)/, { text: 'Leave the table out' });
  await expect.poll(() => agent.model.heard).toContain('Leave the table out');
});
