import { appendFileSync } from 'node:fs';
import { expect } from 'vitest';
import { PRICES, spend, spending, usageOf } from '../fixtures/spending.ts';
import { KEYS, Langfuse } from '../support/langfuse.ts';
import { test } from '../support/test.ts';
import type { World } from '../support/world.ts';

async function startBoth(world: World, keys: object = KEYS) {
  const langfuse = new Langfuse();
  await langfuse.start();
  world.cleanUps.push(() => langfuse.stop());
  const configure = (fields: object) =>
    world.write(
      'state/config.yaml',
      JSON.stringify({ usage: PRICES, langfuse: { url: `${langfuse.url}/`, delay_seconds: 0, ...fields } }),
    );
  configure(keys);
  await world.start();
  const status = async () => (await usageOf(world)).langfuse;
  return { langfuse, configure, status };
}

test('each call is sent once and whole, also across a fork and a restart, and earlier ones are not', async ({
  world,
}) => {
  spend(world, 9, { id: 'earlier' });
  const { langfuse, status } = await startBoth(world);
  const path = world.write(
    '.claude/projects/web/a.jsonl',
    spending(0.001, { id: 'growing', isPartial: true }),
  );
  const first = spending(2, { id: 'first', session: 's1' });
  appendFileSync(path, first + spending(1, { id: 'unpriced', model: 'unheard-of' }));
  await expect.poll(status).toMatchObject({ sent: 2, waiting: 1 });
  expect(langfuse.generations.find((one) => one['session.id'] === 's1')).toEqual({
    'langfuse.observation.type': 'generation',
    'langfuse.observation.model.name': 'demo',
    'langfuse.observation.usage_details': {
      input: 0,
      output: 2000,
      cache_read_input_tokens: 0,
      cache_creation_input_tokens: 0,
    },
    'langfuse.observation.cost_details': { total: 2 },
    'langfuse.observation.metadata.call': 'first',
    'langfuse.observation.metadata.agent': 'claude',
    'langfuse.trace.name': 'claude',
    'session.id': 's1',
  });

  await world.stop('SIGKILL');
  appendFileSync(path, spending(3, { id: 'growing' }));
  const many = Array.from({ length: 250 }, () => spending(0.01)).join('');
  world.write('.claude/projects/web/fork.jsonl', first + many);
  await world.start();
  await expect.poll(status).toEqual({ sent: 253, waiting: 0, unsure: 0, refused: 0, failure: null });
  expect([langfuse.ids.length, new Set(langfuse.ids).size]).toEqual([253, 253]);
  const costOf = (id) => langfuse.generations[langfuse.ids.indexOf(id)]['langfuse.observation.cost_details'];
  expect([costOf('growing'), costOf('unpriced')]).toEqual([{ total: 3 }, undefined]);
});

test('a wrong key, an outage and a rate limit show, and cost no call', async ({ world }) => {
  const { langfuse, configure, status } = await startBoth(world, { ...KEYS, secret_key: 'sk-lf-mistyped' });
  spend(world, 1, { id: 'patient' });
  await expect
    .poll(status)
    .toMatchObject({ waiting: 1, failure: 'Langfuse answered 401. Check the two keys.' });
  expect(world.relayLog).toContain('answered 401');
  expect(world.relayLog).not.toContain('sk-lf');

  await world.stop();
  configure({
    public_key: KEYS.public_key,
    secret_key_file: world.write('key', `\ufeff${KEYS.secret_key}\r\n`),
  });
  langfuse.stop();
  await world.start();
  await expect
    .poll(status)
    .toMatchObject({ waiting: 1, failure: expect.stringContaining('cannot be reached') });

  await world.stop();
  langfuse.outage = 502;
  await langfuse.start();
  await world.start();
  await expect.poll(status).toMatchObject({ waiting: 1, failure: 'Langfuse answered 502.' });
  langfuse.mishaps.push({ status: 429, headers: { 'retry-after': '5' } });
  langfuse.outage = undefined;
  await expect.poll(status).toEqual({ sent: 1, waiting: 0, unsure: 0, refused: 0, failure: null });
  expect(langfuse.ids).toEqual(['patient']);
  expect(langfuse.times[1] - langfuse.times[0]).toBeGreaterThan(4900);
});

test('a call that may have arrived is never sent again, and a refused one holds up no other', async ({
  world,
}) => {
  const { langfuse, status } = await startBoth(world);
  langfuse.mishaps.push('break', { status: 400 }, 'hang');
  spend(world, 1, { id: 'broken off' });
  await expect.poll(status).toMatchObject({ unsure: 1, failure: expect.any(String) });
  spend(world, 1, { id: 'refused' });
  await expect.poll(status).toMatchObject({ refused: 1 });
  spend(world, 1, { id: 'in a crash' });
  await status();
  await expect.poll(() => langfuse.ids).toContain('in a crash');
  await world.stop('SIGKILL');
  await world.start();
  spend(world, 1, { id: 'last' });
  await expect.poll(status).toEqual({ sent: 1, waiting: 0, unsure: 2, refused: 1, failure: null });
  expect(langfuse.ids).toEqual(['broken off', 'in a crash', 'last']);
});
