// What the relay lets it do to tasks.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ScriptedConductor } from '../support/conductor.ts';
import { waitFor } from '../support/tasks.ts';
import { test } from '../support/test.ts';

const why = 'It was asked for.';
const tasksOf = async (world) => (await world.api('GET', '/tasks')).body.reverse();

test("it routes the user's own words once, and elsewhere only proposes them", async ({ world }) => {
  const conductor = new ScriptedConductor(world, { may: { web: ['start'] } }, { web: {}, shop: {} });
  await conductor.begin();
  const { id: message } = await conductor.ask('Mend the thing', { route: true });
  const route = (project, number = message) =>
    conductor.use('route_message', { message: number, project, why });
  expect((await route('web', 99)).error).toContain('no message 99');
  expect((await route('nowhere')).error).toContain('Known: web, shop');
  expect((await route('shop')).error).toContain('may not start tasks in shop');
  expect(await route('WEB')).toEqual({ result: 'Done.', tasks: ['t-001'] });
  expect((await route('web')).error).toContain('t-001 already');

  expect(await tasksOf(world)).toMatchObject([
    { project: 'web', msg: 'Mend the thing', device: 'conductor' },
  ]);
  expect((await conductor.log('route')).slice(0, 2)).toMatchObject([
    { state: 'refused', proposal: { project: 'shop', msg: 'Mend the thing' } },
    { state: 'done', links: [{ task: 't-001' }] },
  ]);
  expect((await world.api('GET', '/audit?action=task&device=conductor')).body.slice(1)).toMatchObject([
    { pane_name: 'web', state: 'confirmed', value: 'Route to web: Mend the thing' },
    { pane_name: 'shop', state: 'refused', reason: 'not_allowed' },
  ]);
});

test('it splits work into tasks that wait for one another, all or none, and forks', async ({ world }) => {
  const conductor = new ScriptedConductor(world, { may: { web: ['start'] } }, { web: {}, shop: {} });
  await conductor.begin();
  const start = (...steps) => conductor.use('start_tasks', { steps, why });
  const first = { project: 'web', msg: 'run: echo 1 > one.js' };
  expect((await start(first, { project: 'shop', msg: 'Two' })).error).toContain('in shop');
  expect((await start(first, { project: 'web', msg: 'Two', after: [2] })).error).toContain(
    'a step before it',
  );
  expect((await start(first, { project: 'web', msg: 'Read @/etc/shadow' })).error).toContain(
    'attaches no file',
  );
  expect(await tasksOf(world)).toEqual([]);

  const later = [[1], [1], [2, 3]].map((after) => ({ project: 'web', msg: 'Later', after }));
  expect((await start(first, ...later)).tasks).toEqual(['t-001', 't-002', 't-003', 't-004']);
  expect((await tasksOf(world)).map(({ after }) => after)).toEqual([
    [],
    ['t-001'],
    ['t-001'],
    ['t-002', 't-003'],
  ]);

  await conductor.bench.task('t-001').ready();
  expect((await conductor.use('fork_task', { task: 't-001', msg: 'Try another way', why })).tasks).toEqual([
    't-005',
  ]);
  expect(await conductor.bench.task('t-005').get()).toMatchObject({
    parentTask: 't-001',
    device: 'conductor',
  });
  expect((await conductor.use('list_tasks')).tasks).toHaveLength(5);
});

test('it has sixty acts an hour', async ({ world }) => {
  const conductor = await new ScriptedConductor(world, { may: { web: ['start'] } }).begin();
  const { id } = await conductor.bench.create('First', { start: false });
  const steps = Array(10).fill({ project: 'web', msg: 'More', after: [id] });
  const results = await Promise.all(
    Array.from({ length: 7 }, () => conductor.use('start_tasks', { steps, why })),
  );
  expect(results.flatMap(({ error }) => error ?? [])).toEqual([
    'The conductor has had its 60 acts of this hour.',
  ]);
  expect(await tasksOf(world)).toHaveLength(61);
});

test('it approves only the very diff whose tests have passed, where it may', async ({ world }) => {
  const projects = {
    web: { test: `${waitFor('tested')}; ! grep -q bad app.js` },
    shop: { test: 'true' },
    bare: {},
  };
  const conductor = new ScriptedConductor(world, { may: { web: ['approve'], bare: ['approve'] } }, projects);
  await conductor.begin();
  const { bench } = conductor;
  const approve = async ({ id }, shown?: string) => {
    const { diff } = await conductor.use('read_task', { task: id });
    return conductor.use('approve_task', { task: id, diff_id: shown ?? diff?.diff_id ?? 'none', why });
  };
  const refusal = async (task, shown?: string) => (await approve(task, shown)).error;
  const ready = async (msg, fields) => (await bench.create(msg, fields)).ready();

  const good = await bench.create('run: echo good > app.js');
  await good.when('to be tested', ({ tests }) => tests?.state === 'running');
  expect(await refusal(good)).toContain('still running');
  world.write('tested', '');
  expect(await refusal(await ready('run: echo bad > app.js'))).toContain('have failed');
  expect(await refusal(await ready('run: touch a', { project: 'shop' }))).toContain(
    'may not approve tasks in shop',
  );
  expect(await refusal(await ready('run: touch a', { project: 'bare' }))).toContain('no test command');
  const plan = await bench.create('say: A plan', { phase: 'plan' });
  await plan.when('to offer its plan', ({ actions }) => actions.includes('approve'));
  expect(await refusal(plan)).toContain('left to the user');

  const { worktree, diff_id } = await good.ready();
  writeFileSync(join(worktree, 'late.js'), 'untested');
  const stale = await conductor.use('approve_task', { task: good.id, diff_id, why });
  expect(stale.error).toContain('changed since that was shown');
  expect(await refusal(good)).toContain('changed since its tests ran');
  expect(bench.repositories.web.log()).toEqual(['Begin']);

  rmSync(join(worktree, 'late.js'));
  expect((await conductor.use('read_task', { task: good.id })).diff.files).toMatchObject([
    { path: 'app.js', patch: expect.stringContaining('+good') },
  ]);
  expect(await refusal(good, 'another')).toContain('not the diff whose tests have passed');
  expect(await approve(good)).toEqual({ result: 'Done.' });
  expect(await good.done()).toMatchObject({ outcome: 'merged', decisions: [{ device: 'conductor' }] });
});
