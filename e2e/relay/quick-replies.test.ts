import { expect } from 'vitest';
import { test } from '../support/test.ts';

test('quick replies are shared, announced, changed only by writers, and outlive a restart', async ({
  world,
}) => {
  await world.start();
  const reader = await world.pair({ scope: 'read' });
  const list = async () => (await world.api('GET', '/quick-replies', undefined, reader.headers)).body;
  const put = (body, headers?) => world.api('PUT', '/quick-replies', body, headers);
  expect(await list()).toEqual({ replies: ['continue', 'run the tests'] });
  const { last_event_id } = (await world.api('GET', '/events/poll')).body;

  expect((await put({ replies: [] }, reader.headers)).status).toBe(403);
  expect((await put({ replies: ['!ls'] })).status).toBe(422);
  expect((await put({ replies: [' go on '] })).body).toEqual({ replies: ['go on'] });
  const stale = await put({ replies: [], previous: ['continue', 'run the tests'] });
  expect([stale.status, stale.body.error.code]).toEqual([409, 'stale_list']);
  const { events } = (await world.api('GET', `/events/poll?after=${last_event_id}`)).body;
  expect(events).toContainEqual({ event: 'quick_replies_update' });

  await world.stop();
  await world.start();
  expect(await list()).toEqual({ replies: ['go on'] });
});
