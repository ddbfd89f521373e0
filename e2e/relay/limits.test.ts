import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { test } from '../support/test.ts';

const LIMIT = "You've hit your limit · resets 3pm (Asia/Tokyo)";
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

async function atLimit(world, error = LIMIT) {
  await world.start();
  const agent = await openAgent(world, { error });
  const { turn_id, usage_limit } = await agent.pane.when('the limit', (pane) => pane.usage_limit);
  const path = `${agent.pane.path}/continue`;
  const schedule = (body = {}, headers = undefined) => world.api('POST', path, { turn_id, ...body }, headers);
  const ends = async (state) =>
    (await agent.pane.when(state, (pane) => pane.continuation?.state === state)).continuation;
  return { ...agent, usage_limit, path, schedule, ends };
}

test('by default it continues a minute after the reset, unless it is cancelled', async ({ world }) => {
  const { pane, usage_limit, schedule, path } = await atLimit(world);
  expect(usage_limit.resets_at).toMatch(/T06:00:00/);
  expect((await schedule()).body.usage_limit.continue_at).toMatch(/T06:01:00/);
  expect((await world.api('DELETE', path)).body.state).toBe('scheduled');
  expect((await pane.get()).continuation).toBeUndefined();
  expect((await world.api('DELETE', path)).status).toBe(404);
});

test('the message outlives a crash, and is typed once', async ({ world }) => {
  const { schedule, ends, acts } = await atLimit(world);
  const { headers } = await world.pair({ name: 'Phone' });
  await schedule({ at: inSeconds(2), text: 'Go on' }, headers);
  await world.stop('SIGKILL');
  await world.start();
  await ends('confirmed');
  await world.stop('SIGKILL');
  await world.start();
  await ends('confirmed');
  expect(acts()).toEqual([{ message: 'Go on' }]);
  expect((await world.api('GET', '/audit')).body).toMatchObject([{ device: 'Phone', value: 'Go on' }]);
});

test('it is dropped with its device, and when the agent goes on', async ({ world }) => {
  const { schedule, ends, show } = await atLimit(world);
  const { device, headers } = await world.pair();
  await schedule({ at: inSeconds(600) }, headers);
  await world.api('DELETE', `/devices/${device.id}`);
  expect((await ends('dropped')).reason).toContain('revoked');
  await schedule({ at: inSeconds(600) });
  show({ working: true });
  expect((await ends('dropped')).reason).toContain('another turn');
  expect(world.read('got')).toBe('');
});

test('a draft at the desk refuses it, and the pane says so', async ({ world }) => {
  const { pane, schedule, ends, acts } = await atLimit(world);
  await world.tmux('send-keys', '-t', pane.id, 'wait');
  await pane.when('the draft', ({ draft }) => draft === 'wait');
  await schedule({ at: inSeconds(0) });
  expect((await ends('refused')).reason).toContain('in the way');
  expect(acts()).toEqual([]);
});

test('what could never be sent is refused at once', async ({ world }) => {
  const { schedule, path } = await atLimit(world, "You've hit your monthly spend limit");
  const reader = await world.pair({ scope: 'read' });
  const at = inSeconds(600);
  const refusals = [
    await schedule(),
    await schedule({ at: inSeconds(40 * 86_400) }),
    await schedule({ at, text: '!rm -rf build' }),
    await schedule({ at, turn_id: 'earlier' }),
    await schedule({ at }, reader.headers),
    await world.api('DELETE', path, undefined, reader.headers),
  ];
  world.write('state/config.yaml', 'input: answers_only');
  await world.stop();
  await world.start();
  refusals.push(await schedule({ at }));
  expect(refusals.map(({ body }) => body.error.code).join(' ')).toBe(
    'invalid invalid invalid stale_turn read_only read_only answers_only',
  );
});
