import { expect } from 'vitest';
import { waitFor } from '../support/tasks.ts';
import { until } from '../support/world.ts';
import { docker, test } from './lab.ts';
import { moveIn } from './tenant.ts';

test('recycling waits until all is idle and seen, and then resumes every conversation', async ({ world }) => {
  const workspaces = { recycle_hours: 0.001, check_seconds: 1 };
  const { bench, container, inside, heard } = await moveIn(world, { workspaces });
  const startedAt = () => docker('inspect', '-f', '{{.State.StartedAt}}', container);
  const before = await startedAt();
  const waitsFor = async () => (await world.api('GET', '/workspaces/box')).body.recycling.waits_for;

  const task = await bench.create(`run: ${waitFor('go')}; echo one >> app.js`);
  const request = { workspace: 'box', cwd: '~', msg: `run: ${waitFor('go')}\nsay: Shall I go on?` };
  const free = world.pane((await world.api('POST', '/agents', request)).body.uid);
  await expect.poll(waitsFor).toMatch(/is at work/);
  await inside('touch go');
  const { uid, diff_id } = await task.ready();
  await expect.poll(waitsFor).toMatch(/a turn that you have not seen/);
  expect(await startedAt()).toBe(before);

  await world.api('POST', `/panes/${(await free.get()).uid}/seen`);
  await expect.poll(waitsFor).toMatch(/has just been read/);
  const launches = await until('both to be resumed', async () => {
    const all = await heard();
    return all.length >= 4 && all;
  });
  expect(await startedAt()).not.toBe(before);
  const sessionsOf = (way) =>
    launches.slice(0, 4).flatMap((one) => (one.way === way ? `${one.sessions} ${one.cwd}` : []));
  expect(sessionsOf('resume').sort()).toEqual(sessionsOf('start').sort());
  const after = await task.when(
    'to be ready in a new pane',
    (now) => now.ready && now.uid && now.uid !== uid,
  );
  expect(after).toMatchObject({ status: 'review', diff_id, problem: null });
});
