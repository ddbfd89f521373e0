import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { PATIENCE_MS } from '../support/patience.ts';
import { Workbench, waitFor } from '../support/tasks.ts';
import { test } from '../support/test.ts';
import { until, type World } from '../support/world.ts';

const ADDRESS = 'https://example.com/web/pull/1';

/** The commands with an effect, as they appear on a command line. */
const STEPS = {
  worktree: 'worktree add',
  launch: 'new-session',
  commit: 'commit --quiet',
  merge: 'merge --quiet',
  push: 'push --',
  pull_request: 'pr create',
  close: 'kill-pane',
  remove: 'worktree remove',
  branch: 'branch -D',
};

/**
 * Puts programs before git, tmux and gh that kill the relay at each step, once. `before`: the step runs only when
 * the next relay is up. `after`: it has run, and the relay never hears of that.
 */
function killAtEachStep(world: World, moment: 'before' | 'after'): NodeJS.ProcessEnv {
  const cases = Object.entries(STEPS).map(([step, words]) => `*' ${words} '*) step=${step} ;;`);
  const kill = `kill -9 "$(cat ~/relay.pid)"`;
  for (const name of ['git', 'tmux', 'gh']) {
    const real = name === 'gh' ? `echo ${ADDRESS}; :` : execaSync('which', [name]).stdout;
    const script = `#!/bin/sh
      real() { ${real} "$@"; }
      case " $* " in ${cases.join(' ')} *) real "$@"; exit ;; esac
      echo $step >> ~/steps
      mkdir ~/killed-at-$step 2>/dev/null || { real "$@"; exit; }
      ${moment === 'before' ? `${kill}; ${waitFor('killed-at-$step/restarted')}` : ''}
      real "$@"; code=$?
      ${moment === 'after' ? kill : ''}
      exit $code`;
    world.write(`bin/${name}`, script, 0o755);
  }
  // The relay notes its own id, as it may be killed before it is ready.
  const notePid = world.write(
    'pid.cjs',
    `require('fs').writeFileSync('${world.dir}/relay.pid', '' + process.pid)`,
  );
  return { PATH: `${world.dir}/bin:${world.env.PATH}`, NODE_OPTIONS: `--require ${notePid}` };
}

test.for([
  ['before', 'merge_and_push'],
  ['after', 'merge_and_push'],
  ['before', 'pr'],
])('a relay that dies %s each step to %s does none twice', async ([moment, mode], { world }) => {
  const bench = new Workbench(world, { web: { on_approve: mode, setup: 'echo x >> ~/set-ups' } });
  const { web } = bench.repositories;
  web.hook('post-receive', 'echo x >> ~/pushes', { remote: true });
  const env = killAtEachStep(world, moment);
  const kills = () => readdirSync(world.dir).filter((name) => name.startsWith('killed-at-'));
  if (mode === 'pr')
    for (const step of ['worktree', 'launch', 'commit']) world.write(`killed-at-${step}/spared`, '');
  await world.start({ env });

  /** As a client does: the same request until it is answered. */
  const insist = (method: string, path: string, body?: object, isEnough = (_: never) => true) => {
    const attempt = async () => {
      if (world.relay?.signalCode) {
        const earlier = kills();
        await world.start({ env }).finally(() => earlier.map((name) => world.write(`${name}/restarted`, '')));
      }
      const response = await world.api(method, path, body);
      if (!isEnough(response.body)) throw new Error(JSON.stringify(response.body));
      return response;
    };
    return until(`${method} ${path}`, attempt, 3 * PATIENCE_MS);
  };

  const request = { msg: 'Add a line\nrun: echo one >> app.js', project: 'web', request_id: 'new' };
  expect(await insist('POST', '/tasks', request)).toMatchObject({ status: 201, body: { id: 't-001' } });
  const { body: ready } = await insist('GET', '/tasks/t-001', undefined, (task) => task.ready);
  const approval = { action: 'approve', diff_id: ready.diff_id, request_id: 'yes' };
  expect((await insist('PATCH', '/tasks/t-001', approval)).status).toBe(200);
  const { body: tasks } = await insist('GET', '/tasks', undefined, ([task]) => task.status === 'done');

  const isMerged = mode !== 'pr';
  const outcome = isMerged ? { outcome: 'merged' } : { outcome: 'pull_request', pull_request: ADDRESS };
  expect(tasks).toMatchObject([{ ...outcome, problem: null, sessions: [{ status: 'complete' }] }]);
  expect(kills()).toHaveLength(isMerged ? 8 : 7);
  expect([bench.heard().length, world.read('set-ups'), world.read('pushes')]).toEqual([1, 'x\n', 'x\n']);
  const steps = world.read('steps').split('\n');
  for (const step of ['worktree', 'commit', 'push', isMerged ? 'merge' : 'pull_request'])
    expect(steps.filter((one) => one === step)).toEqual([step]);
  expect(web.log(isMerged ? 'main' : ready.branch, { remote: true })).toEqual(['Add a line', 'Begin']);
  expect(web.branches()).toEqual(isMerged ? ['main'] : [ready.branch, 'main']);
  expect([await bench.sessions(), existsSync(ready.worktree)]).toEqual([[], false]);
});

test('work that ends while the relay is down is taken up, and a reboot offers Resume', async ({ world }) => {
  const slowly = `touch ~/testing; ${waitFor('pass')}; echo x >> ~/test-runs`;
  const bench = new Workbench(world, { web: {}, tested: { test: slowly } }, { tasks: { max_agents: 5 } });
  await world.start();
  const work = (name: string) =>
    `run: touch ${name} ~/began-${name}; ${waitFor('go')}; touch ~/ended-${name}`;
  const [exits, fails, talks, cutOff, tested] = await Promise.all([
    bench.create(work('a'), { agent: 'batch' }),
    bench.create(`${work('b')}; echo It broke; exit 3`, { agent: 'batch' }),
    bench.create(work('c')),
    bench.create(`run: touch half-done ~/began-d; ${waitFor('never')}`),
    bench.create('run: touch e', { project: 'tested' }),
  ]);
  await tested.when('to be in review', ({ ready }) => ready);
  for (const file of ['began-a', 'began-b', 'began-c', 'began-d', 'testing']) await bench.reached(file);
  await cutOff.when('to have its pane', ({ uid }) => uid);
  await world.stop('SIGKILL');
  for (const file of ['go', 'pass']) world.write(file, '');
  for (const file of ['ended-a', 'ended-b', 'ended-c', 'test-runs']) await bench.reached(file);

  await world.start();
  expect(await exits.ready()).toMatchObject({ status: 'review', agentStatus: 'complete', pane_id: null });
  expect(await talks.ready()).toMatchObject({ status: 'review', diff: { files: 1 } });
  expect((await fails.done()).problem).toEqual({
    kind: 'agent',
    message: 'batch exited with 3: It broke',
    output: 'It broke',
  });
  expect([(await tested.ready()).tests.state, world.read('test-runs')]).toEqual(['passed', 'x\n']);

  await world.stop('SIGKILL');
  await world.tmux('kill-server');
  await until('tmux to go', () =>
    world.tmux('has-session').then(
      () => false,
      (error) => /no server/.test(error.stderr),
    ),
  );
  await world.start();
  const failed = await cutOff.done();
  expect(failed).toMatchObject({ outcome: 'failed', actions: ['retry', 'resume', 'fork', 'delete'] });
  expect((await talks.when('to lose its agent', ({ uid }) => !uid)).status).toBe('review');
  await cutOff.patch('resume');
  await cutOff.ready();
  expect(bench.heard().at(-1)).toMatchObject({
    way: 'resume',
    sessions: [failed.sessions[0].claudeSessionId],
  });
  expect(bench.heard().at(-1).prompt).toContain('You were interrupted');
  expect(existsSync(join(failed.worktree, 'half-done'))).toBe(true);

  // With no agent left to tell, a rejection resumes its conversation, or starts a new one.
  for (const task of [talks, exits]) {
    await task.patch('reject', { note: 'Once more\nrun: touch again' });
    await task.when('to have more', ({ ready, diff }) => ready && diff.files === 2);
  }
  expect(bench.heard().slice(-2)).toMatchObject([
    { way: 'resume', prompt: expect.stringMatching(/^I have reviewed.*Once more/s) },
    { way: 'once', prompt: expect.stringMatching(/began-a.*Once more/s) },
  ]);
});
