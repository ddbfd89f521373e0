import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { sendJson } from '../agents/models/model.ts';
import { audited, MESSAGE, PROMPT, test } from '../support/api-proxy.ts';
import { OWN_LOGIN, TOKENS } from '../support/provider.ts';
import { Workbench } from '../support/tasks.ts';

const NO_RETRY = { maxRetries: 0 };

test.for(['anthropic', 'openai'])(
  'agents share the rate limit of %s, and none is refused',
  async (name, { proxy }) => {
    await proxy.start();
    proxy.provider.limit = { requests: 3, windowMs: 1500 };
    const ask = () =>
      name === 'anthropic'
        ? proxy.anthropic(NO_RETRY).messages.create(MESSAGE)
        : proxy.openai(NO_RETRY).responses.create(PROMPT);
    await ask();
    const ofOne = [ask(), ask(), ask(), ask()];
    await proxy.useNewKey({ name: 'another' });
    await Promise.all([...ofOne, ask(), ask(), ask()]);
    expect(proxy.provider.statuses).toEqual(Array(8).fill(200));
  },
);

test("one agent's 429 holds the others back, but no other provider or login", async ({ proxy, world }) => {
  await proxy.start();
  proxy.provider.answer = ({ response }) =>
    sendJson(response, 429, { error: 'slow down' }, { 'retry-after': '80' });
  expect(await text(await proxy.call())).toBe('{"error":"slow down"}');
  proxy.provider.answer = undefined;

  await proxy.useNewKey({ name: 'another' });
  const held = proxy
    .anthropic(NO_RETRY)
    .messages.create(MESSAGE)
    .catch((error) => error);
  await proxy.openai().responses.create(PROMPT);
  const own = await proxy.call({
    headers: { 'x-api-key': '', 'beckon-key': proxy.key, authorization: OWN_LOGIN },
  });
  expect(own.statusCode).toBe(200);
  await audited(world, 3);
  await world.stop();
  expect(await held).toMatchObject({ status: 503 });
  expect(proxy.provider.received).toHaveLength(3);
});

test("a limit of hours is not waited out, so each agent reads the provider's own words", async ({
  proxy,
}) => {
  await proxy.start();
  proxy.provider.answer = ({ response }) =>
    sendJson(response, 429, 'Resets at 5pm', { 'retry-after': '7200' });
  for (let count = 0; count < 2; count++) expect(await text(await proxy.call())).toBe('"Resets at 5pm"');
});

test('what the SDKs use is in GET /usage, and at the budget each is refused once, in its own form', async ({
  proxy,
  world,
}) => {
  const prices = Object.fromEntries(
    [MESSAGE, PROMPT].map(({ model }) => [
      model,
      { input: 0, output: 100_000, cache_read: 0, cache_write: 0 },
    ]),
  );
  new Workbench(
    world,
    { web: {}, api: {} },
    { api_proxy: proxy.settings(), usage: { prices }, budgets: { project: 1 } },
  );
  await world.start();
  await proxy.useNewKey({ name: 'script', project: 'web' });
  // Each costs 70 cents.
  await proxy.anthropic().messages.stream(MESSAGE).finalMessage();
  await proxy.openai().responses.create(PROMPT);

  await expect(proxy.anthropic().messages.create(MESSAGE)).rejects.toMatchObject({
    status: 429,
    error: { type: 'error', error: { type: 'billing_error', message: expect.stringContaining('web') } },
  });
  await expect(proxy.openai().responses.create(PROMPT)).rejects.toMatchObject({
    status: 429,
    code: 'insufficient_quota',
  });
  expect((await proxy.anthropic().messages.countTokens(MESSAGE)).input_tokens).toBe(2130);
  const outcomes = (await audited(world, 5)).map(({ outcome }) => outcome);
  expect(outcomes).toEqual(['answered', 'answered', 'over_budget', 'over_budget', 'answered']);
  const twice = Object.fromEntries(Object.entries(TOKENS).map(([kind, count]) => [kind, 2 * count]));
  expect((await world.api('GET', '/usage')).body.by_project).toMatchObject([
    { name: 'web', calls: 2, ...twice },
  ]);

  await proxy.useNewKey({ name: 'another', project: 'api' });
  expect((await proxy.call()).statusCode).toBe(200);
});
