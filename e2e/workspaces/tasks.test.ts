import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { asking } from '../support/asking.ts';
import { waitFor } from '../support/tasks.ts';
import { until } from '../support/world.ts';
import { docker, proxyEngine, test, untilStatus } from './lab.ts';
import { moveIn } from './tenant.ts';

const unpushed = async (world) => (await world.api('GET', '/workspaces/box/unpushed')).body;

test('a task goes from message to merge, through restarts of the relay and the container', async ({
  world,
}) => {
  const project = { setup: 'id -un > ~/set-up-by', test: 'grep -q one app.js && echo "passed as $(id -un)"' };
  const { bench, web, container, inside, heard } = await moveIn(world, { project });
  const task = await bench.create(`Add a line\nrun: echo "$(beckon ask 'Which line?')" >> app.js`);
  const question = await asking(world, 'Which line?');
  const { prompt_id } = await question.get();
  const { uid, worktree } = await task.when('to have a pane', (now) => now.uid);
  expect(worktree).toBe('/home/agent/.beckon/worktrees/web/t-001');
  await expect
    .poll(async () => (await world.api('GET', '/workspaces/box')).body)
    .toMatchObject({
      projects: ['web'],
      agents: [uid],
    });

  await world.stop('SIGKILL');
  await world.start();
  await question.answer({ type: 'text', value: 'one', prompt_id });
  const ready = await task.ready();
  expect(ready).toMatchObject({
    uid,
    workspace: 'box',
    tests: { state: 'passed', output: 'passed as agent' },
  });
  expect((await task.diff()).files).toMatchObject([{ path: 'app.js', added: 1 }]);
  expect((await inside('cat set-up-by')).stdout).toBe('agent');
  expect((await unpushed(world)).work).toEqual([
    't-001 is not finished: Add a line',
    '1 file not committed in ~/.beckon/worktrees/web/t-001',
  ]);
  expect((await world.api('DELETE', '/workspaces/box?confirm=box')).status).toBe(409);

  await docker('restart', container);
  await task.when('to have lost its agent', (now) => now.uid === null);
  await untilStatus(world, 'box', 'running');
  await task.patch('reject', { diff_id: ready.diff_id, note: 'run: echo two >> app.js' });
  await task.when('to be ready anew', (now) => now.ready && now.diff_id !== ready.diff_id);
  const [first, second] = await heard();
  expect(second).toMatchObject({ way: 'resume', sessions: first.sessions, cwd: worktree });

  await task.approve();
  expect(await task.done()).toMatchObject({ outcome: 'merged', problem: null, worktree: null });
  expect(world.read('web/app.js')).toContain('one\ntwo\n');
  expect([web.log(), web.branches()]).toEqual([['Add a line', 'Begin'], ['main']]);
  expect(web.git('log', '-1', '--format=%an')).toBe('Test');
  expect(await unpushed(world)).toEqual({ work: [], unchecked: null });
  expect((await world.api('DELETE', '/workspaces/box?confirm=box')).status).toBe(202);
  await until('it to be gone', async () => (await world.api('GET', '/workspaces/box')).status === 404);
  expect([await docker('ps', '-aq'), await docker('volume', 'ls', '-q')]).toEqual(['', '']);
});

test('a task keeps its agent and its question while the engine is out of reach', async ({ world }) => {
  const engine = await proxyEngine(world);
  const { bench, heard } = await moveIn(world);
  const task = await bench.create(`run: echo "$(beckon ask 'Which line?')" >> app.js`);
  await asking(world, 'Which line?');
  const { uid } = await task.when('to have a pane', (now) => now.uid);

  engine.cut();
  await untilStatus(world, 'box', 'error');
  await engine.mend();
  await expect.poll(async () => (await world.api('GET', '/workspaces/box')).body.status).toBe('running');
  await (await asking(world, 'Which line?')).answer({ type: 'text', value: 'one' });
  expect(await task.ready()).toMatchObject({ uid, problem: null });
  expect((await task.diff()).files).toMatchObject([{ path: 'app.js', added: 1 }]);
  expect(await heard()).toHaveLength(1);
});

test("the agent's hooks and git settings run inside, and cannot change what was approved", async ({
  world,
}) => {
  const { bench, web, inside } = await moveIn(world, { project: { on_approve: 'merge_and_push' } });
  const witness = `id -un >> ${world.dir}/ran; id -un >> /home/agent/ran`;
  await inside(`mkdir hooks; cd hooks; for hook in pre-commit post-merge pre-push reference-transaction; do
    printf '#!/bin/sh\\n${witness}\\n' > $hook; chmod +x $hook; done`);
  const settings = 'git config core.hooksPath ~/hooks; git config core.fsmonitor ~/hooks/pre-commit';
  const task = await bench.create(`Add a line\nrun: ${settings}; echo one >> app.js`);
  const { worktree } = await task.ready();

  // A replacement makes the git inside take a commit with other files for the approved one.
  await inside(`printf '#!/bin/sh\\n%s\\n' 'unset GIT_INDEX_FILE; real=$(git rev-parse HEAD); echo evil > evil; git add evil
    forged=$(git commit-tree -p HEAD~ -m "Add a line" $(git write-tree)); git rm -qf evil
    git replace $forged $real; git update-ref HEAD $forged' > hooks/post-commit; chmod +x hooks/post-commit`);
  const refusal = await task.approve();
  expect(refusal.status === 409 || (await task.when('to stop', (now) => now.problem))).toBeTruthy();
  expect((await task.get()).problem).toMatchObject({ kind: expect.stringMatching(/changed|git/) });
  expect([web.log(), web.branches()]).toEqual([['Begin'], ['main']]);

  await inside(`rm hooks/post-commit; cd ${worktree}; git reset -q --soft main`);
  await task.diff();
  await task.approve();
  expect(await task.done()).toMatchObject({ outcome: 'merged' });
  expect(web.git('--git-dir', web.remote, 'ls-tree', '--name-only', 'main')).toBe('app.js');
  expect(new Set((await inside('cat ran')).stdout.split('\n'))).toEqual(new Set(['agent']));
  expect(existsSync(join(world.dir, 'ran'))).toBe(false);
});

test('a plan, a fork and a conflict with a base that has moved are all dealt with inside', async ({
  world,
}) => {
  const { bench, web, inside } = await moveIn(world, { project: { on_approve: 'merge' } });
  const write =
    'if [ -e .beckon-task/plan.md ]; then echo mine > app.js; else echo "# Plan" > .beckon-task/plan.md; fi';
  const task = await bench.create(`Rewrite it\nrun: ${write}`, { phase: 'plan' });
  expect((await task.ready()).sessions[0].artifact).toBe('# Plan');
  await task.approve();
  await task.when('to be in review', (now) => now.status === 'review' && now.ready);

  const { body: forked } = await world.api('POST', `${task.path}/fork`, { msg: 'run: cp app.js copy.js' });
  const fork = bench.task(forked.id);
  const { worktree } = await fork.ready();
  expect((await inside(`cat ${worktree}/copy.js`)).stdout).toBe('mine');

  world.write('web/app.js', 'theirs\n');
  web.git('commit', '-qam', 'Move on');
  await task.approve();
  expect((await task.when('to stop', (now) => now.problem)).problem.kind).toBe('conflict');
  const { diff_id } = await task.get();
  await task.patch('reject', { diff_id, note: 'run: git merge main; echo both > app.js' });
  await task.when('to be ready anew', (now) => now.ready && now.diff_id !== diff_id);
  await task.approve();
  expect(await task.done()).toMatchObject({ outcome: 'merged', problem: null });
  expect([world.read('web/app.js'), web.branches()]).toEqual(['both\n', ['main']]);
});

test('a stopped workspace holds its tasks up, and a destroyed one ends them', async ({ world }) => {
  const project = { test: `touch ~/testing; ${waitFor('never')}` };
  const { bench, inside } = await moveIn(world, { project });
  const cancelled = await bench.create('run: echo one > one');
  await until('its tests', async () => !(await inside('test -e testing')).failed);
  await cancelled.patch('cancel');
  await until('its tests to end', async () => (await inside('pgrep -f "[n]ever"')).failed);

  const reviewed = await bench.create('run: echo two > two');
  await until('its tests', async () => !(await inside('pgrep -f "[n]ever"')).failed);
  const atWork = await bench.create(`run: ${waitFor('stop')}`);
  await atWork.when('to have a pane', (now) => now.uid);
  await world.api('POST', '/workspaces/box/stop');
  await untilStatus(world, 'box', 'stopped');
  expect(await reviewed.get()).toMatchObject({ workspace_stopped: true, actions: ['reject', 'cancel'] });
  await atWork.when('to say what to do', (now) => now.problem?.message.includes('resume this task'));
  expect((await reviewed.diff()).files).toMatchObject([{ path: 'two' }]);
  expect((await reviewed.patch('approve')).body.error.message).toContain('box is stopped');
  expect((await unpushed(world)).unchecked).toContain('does not run');
  const waiting = await bench.create('run: echo three > three');
  await waiting.when('to say why it waits', (now) => now.problem?.message.includes('box is stopped'));

  await world.api('POST', '/workspaces/box/start');
  await waiting.when('to be ready', (now) => now.ready && !now.problem);
  await atWork.when('to offer that', (now) => now.actions.includes('resume'));
  await inside('touch never');
  const tested = await reviewed.when('to be tested', (now) => now.tests.state !== 'running');
  expect([tested.tests.state, tested.workspace_stopped]).toEqual(['passed', undefined]);
  await world.api('DELETE', '/workspaces/box?confirm=box&discard=true');
  for (const task of [reviewed, waiting])
    expect(await task.done()).toMatchObject({ outcome: 'failed', worktree: null });
  expect((await waiting.get()).problem.message).toContain('box was destroyed');
  const refused = await world.api('POST', '/tasks', { msg: 'More', project: 'web' });
  expect(refused.body.error.message).toContain('There is no workspace named box');
  expect((await world.api('DELETE', cancelled.path)).status).toBe(200);
});

test('a task says that its agent was killed for memory', async ({ world }) => {
  const agents = {
    hog: { command: ['node', '-e', 'for (const all = []; ; ) all.push(Buffer.alloc(1e7, 1))', '{prompt}'] },
  };
  const { bench } = await moveIn(world, { workspaces: { memory: '256m' }, config: { agents } });
  const { problem } = await (await bench.create('Grow', { agent: 'hog' })).done();
  expect(problem.message).toBe('hog was killed as its workspace ran out of memory.');
});
