import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { WAYS } from '../sources/ways.ts';
import { makeRule } from '../support/automation.ts';
import { test } from '../support/test.ts';

const offered = (pane, state) => pane.when(state, ({ automation }) => automation?.state === state);
const uses = async (world) => (await world.api('GET', '/audit?q=automation')).body;

test.for(Object.keys(WAYS))('%s: a rule answers once, after its countdown', async (source, { world }) => {
  await world.start();
  const { pane, ask, answers } = await WAYS[source](world);
  await ask({ type: 'choice', prompt: 'Where?', options: ['Production', 'Staging'] });
  await makeRule(world, pane, { answer: 'Staging', mode: 'answer', countdown_s: 3 });
  const { prompt_id, automation } = await offered(pane, 'counting');
  await expect.poll(answers).toEqual(['2']);
  const [use, ...others] = await uses(world);
  expect([use, others]).toMatchObject([{ device: 'automation', value: 'Staging' }, []]);
  expect(Date.parse(use.at)).toBeGreaterThanOrEqual(Date.parse(automation.at) - 50);
  const late = await world.api('POST', `${pane.path}/automation/cancel`, { prompt_id });
  expect(late.body.error.code).toBe('already_answered');
});

test('a countdown needs the switch and the very command, and one that is stopped stays so', async ({
  world,
}) => {
  await world.start();
  const { pane, show, acts } = await openAgent(world, { command: 'npm test', offersAlways: true });
  expect((await pane.waiting()).automation).toBeUndefined();
  const rule = await makeRule(world, pane, { answer: 'Yes', mode: 'answer', countdown_s: 60 });
  const lost = await world.pair();
  await world.api('POST', `/automation/rules/${rule.id}/resume`, undefined, lost.headers);
  await world.api('DELETE', `/devices/${lost.device.id}`);
  expect((await offered(pane, 'suggested')).automation.note).toMatch(/revoked/);
  await world.api('POST', `/automation/rules/${rule.id}/resume`);
  await offered(pane, 'counting');
  await world.api('PATCH', '/automation', { enabled: false });
  expect((await pane.get()).automation).toBeUndefined();
  await world.api('PATCH', '/automation', { enabled: true });

  show({ command: 'npm test; rm -rf x' });
  expect((await offered(pane, 'no_rule')).context).toContain('rm -rf');
  show({ command: 'npm test' });
  const { prompt_id } = await offered(pane, 'counting');
  const cancel = (headers?) => world.api('POST', `${pane.path}/automation/cancel`, { prompt_id }, headers);
  expect((await cancel((await world.pair({ scope: 'read' })).headers)).status).toBe(403);
  const phone = await world.pair({ name: 'Phone' });
  for (const _ of ['once', 'again'])
    expect((await cancel(phone.headers)).body.automation.state).toBe('cancelled');
  const cancelled = { state: 'refused', reason: 'cancelled', message: 'Phone cancelled the countdown.' };
  expect(await uses(world)).toMatchObject([{ ...cancelled, context: expect.stringContaining('npm test') }]);

  await world.stop('SIGKILL');
  await world.start();
  expect((await offered(pane, 'cancelled')).prompt_id).toBe(prompt_id);

  await world.stop();
  show({ command: 'npm test', again: true });
  await world.start({ flags: ['--read-only'] });
  expect((await pane.waiting((now) => now.prompt_id !== prompt_id)).automation).toBeUndefined();
  expect((await world.api('PATCH', '/automation', { enabled: false })).status).toBe(403);
  expect(acts()).toEqual([]);
});
