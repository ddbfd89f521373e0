import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type TaskHandle, Workbench } from '../support/tasks.ts';
import { World } from '../support/world.ts';

const world = new World();
const bench = new Workbench(
  world,
  {
    conflict: {},
    dirty: {},
    hooks: {},
    elsewhere: {},
    pushed: { on_approve: 'push', hold_push: true },
    behind: { on_approve: 'merge_and_push' },
    requests: { on_approve: 'pr' },
    odd: {},
    leftover: {},
  },
  { tasks: { max_agents: 9 } },
);
const { conflict, dirty, hooks, elsewhere, pushed, behind, requests, odd, leftover } = bench.repositories;

beforeAll(() => world.start({ env: { PATH: `${world.dir}/bin:${world.env.PATH}` } }));
afterAll(() => world.close());

const change = (project: string, command = 'sed -i s/3000/8080/ app.js', fields = {}) =>
  bench.create(`Change the port\nrun: ${command}`, { project, agent: 'batch', ...fields });

async function stops(task: TaskHandle, kind: string, advice: string) {
  const { status, body } = await task.approve();
  expect([status, body.error]).toEqual([
    409,
    { code: 'approval_stopped', message: expect.stringContaining(advice) },
  ]);
  const now = await task.get();
  expect(now).toMatchObject({ status: 'review', ready: true, problem: { kind } });
  expect(readFileSync(join(now.worktree, 'app.js'), 'utf8')).toContain('8080');
  return now;
}

test.concurrent('a conflict touches nothing, and merges once it is resolved', async () => {
  const task = await change('conflict', undefined, { agent: 'talker' });
  await task.ready();
  world.write('conflict/app.js', 'const port = 5000;\nlisten(port);\n');
  world.write('conflict/theirs.txt', 'new on main\n');
  conflict.git('add', '.');
  conflict.git('commit', '-m', 'Theirs');
  expect((await stops(task, 'conflict', 'merge main into')).problem.output).toBe('app.js');
  expect([conflict.log(), conflict.git('status', '--porcelain')]).toEqual([['Theirs', 'Begin'], '']);

  await task.patch('reject', { note: 'run: git merge main' });
  await task.when('to be half merged', ({ ready, diff }) => ready && diff.added > 2);
  expect((await stops(task, 'conflict', 'not resolved yet')).problem.output).toBe('app.js');
  await task.patch('reject', { note: 'run: git checkout --ours app.js; echo resolved >> app.js' });
  await task.when('to be resolved', ({ ready, diff }) => ready && diff.added === 2);
  expect((await task.diff()).files.map(({ path }) => path)).toEqual(['app.js']);
  await task.approve();
  expect((await task.done()).outcome).toBe('merged');
  expect(world.read('conflict/app.js') + world.read('conflict/theirs.txt')).toMatch(
    /8080.*resolved\nnew on main/s,
  );
});

test.concurrent('work in the main checkout is never mixed in or overwritten', async () => {
  const task = await change('dirty', 'sed -i s/3000/8080/ app.js; echo agent > notes.txt');
  world.write('dirty/app.js', 'mine\n');
  await stops(task, 'dirty_checkout', 'Commit or stash');
  expect([world.read('dirty/app.js'), dirty.log((await task.get()).branch)]).toEqual(['mine\n', ['Begin']]);
  dirty.git('checkout', 'app.js');

  world.write('dirty/notes.txt', 'mine\n');
  await stops(task, 'dirty_checkout', 'Move them away');
  expect(world.read('dirty/notes.txt')).toBe('mine\n');
  rmSync(join(dirty.path, 'notes.txt'));
  await task.approve({ message: 'A better message' });
  await task.done();
  expect(dirty.log()).toEqual(['A better message', 'Begin']);
});

test.concurrent('a hook that fails or changes the files stops the approval', async () => {
  const task = await change('hooks');
  await task.ready();
  hooks.git('commit', '--allow-empty', '-m', 'Meanwhile');
  hooks.hook('pre-commit', 'echo "lint: no"; exit 1');
  const { problem, worktree } = await stops(task, 'hook', 'Nothing was committed');
  expect([problem.output, hooks.git('-C', worktree, 'status', '--porcelain')]).toEqual([
    'lint: no',
    ' M app.js',
  ]);

  hooks.hook('pre-commit', 'echo "// formatted" >> app.js; git add app.js');
  await stops(task, 'changed', 'Look at the new diff');
  expect((await task.diff()).files[0].patch).toContain('+// formatted');

  hooks.hook('pre-merge-commit', 'exit 1');
  await stops(task, 'hook', 'main is untouched');
  expect([hooks.log(), hooks.git('status', '--porcelain')]).toEqual([['Meanwhile', 'Begin'], '']);
  hooks.hook('pre-merge-commit', 'exit 0');
  await task.approve();
  await task.done();
  expect(hooks.log().filter((subject) => subject === 'Change the port')).toHaveLength(1);
  expect(world.read('hooks/app.js')).toBe('const port = 8080;\nlisten(port);\n// formatted\n');
});

test.concurrent("it merges into its base, with the agent's own commits, whatever is checked out", async () => {
  const task = await change('elsewhere', 'sed -i s/3000/8080/ app.js; git commit -qam "By the agent"');
  await task.ready();
  elsewhere.git('commit', '--allow-empty', '-m', 'Meanwhile');
  elsewhere.git('checkout', '-b', 'mine');
  world.write('elsewhere/app.js', 'mine\n');
  await task.approve();
  expect((await task.done()).problem).toBeNull();
  expect(elsewhere.log().slice(1).sort()).toEqual(['Begin', 'By the agent', 'Meanwhile']);
  expect([elsewhere.branches(), world.read('elsewhere/app.js')]).toEqual([['main', 'mine'], 'mine\n']);
});

test.concurrent('a held push sends what was approved, and later work is kept', async () => {
  const task = await change('pushed');
  const { body: held } = await task.approve();
  expect(held).toMatchObject({ status: 'review', approval: 'held', ready: true });
  expect(pushed.git('ls-remote', '--heads', 'origin')).not.toContain('beckon');

  pushed.hook('pre-receive', 'echo Not today; exit 1', { remote: true });
  expect((await task.patch('push')).body.error.message).toContain('The commit is safe');
  expect((await task.get()).problem.output).toContain('Not today');
  pushed.hook('pre-receive', 'exit 0', { remote: true });
  await task.approve();
  writeFileSync(join(held.worktree, 'later.txt'), 'by hand\n');
  await task.patch('push');
  expect(await task.done()).toMatchObject({
    outcome: 'pushed',
    worktree: held.worktree,
    problem: { kind: 'kept' },
  });
  expect(pushed.log(held.branch, { remote: true })).toEqual(['Change the port', 'Begin']);
  expect(pushed.git('ls-tree', '--name-only', `origin/${held.branch}`)).toBe('app.js');
  expect([pushed.log(), existsSync(join(held.worktree, 'later.txt'))]).toEqual([['Begin'], true]);
});

test.concurrent('a push behind the remote waits for a pull, and is never forced', async () => {
  const task = await change('behind');
  await task.ready();
  const theirs = behind.git('commit-tree', '-p', 'main', '-m', 'Theirs', 'main^{tree}');
  behind.git('push', 'origin', `${theirs}:main`);
  expect((await stops(task, 'push', 'Pull them')).actions).toEqual(['push', 'fork', 'cancel']);
  expect(behind.log('main', { remote: true })).toEqual(['Theirs', 'Begin']);
  behind.git('pull', '--rebase', 'origin', 'main');
  await task.patch('push');
  expect((await task.done()).outcome).toBe('merged');
  expect(behind.log('main', { remote: true })).toEqual(['Change the port', 'Theirs', 'Begin']);
});

test.concurrent('quotes, $(…) and a leading dash stay text, up to the pull request', async () => {
  const title = `--help "it's" $(touch ~/ran) \`touch ~/ran\` {session} {{base}} #{pane_id};`;
  const msg = `${title}\n# not a comment\n${'long '.repeat(12_000)}\nrun: sed -i s/3000/8080/ app.js`;
  const branch = `it's-"$(touch\${IFS}ran)";#`;
  const task = await bench.create(msg, { project: 'requests', agent: 'batch', branch });
  world.write('bin/gh', '#!/bin/sh\necho "gh: sign in first" >&2; exit 4', 0o755);
  const { worktree } = await stops(task, 'pull_request', 'no pull request was opened');
  expect(bench.heard().find(({ cwd }) => cwd === worktree).prompt).toContain(`Task: ${msg}`);

  world.write(
    'bin/gh',
    '#!/bin/sh\nprintf "%s\\n" "$@" > ~/gh-words; echo https://example.com/pull/7',
    0o755,
  );
  await task.approve();
  expect(await task.done()).toMatchObject({
    outcome: 'pull_request',
    pull_request: 'https://example.com/pull/7',
  });
  const subjects = requests.log(branch, { remote: true });
  expect(subjects).toEqual([expect.stringMatching(/^--help "it's" \$\(touch/), 'Begin']);
  expect(requests.git('log', '-1', '--format=%b', `refs/heads/${branch}`)).toContain('\n# not a comment\n');
  expect(world.read('gh-words')).toContain(`--head=${branch}\n--base=main\n--title=${subjects[0]}\n`);
  // Other tasks' folders vanish as it looks, of which it complains and goes on.
  expect(execaSync('find', [world.dir, '-name', 'ran'], { reject: false }).stdout).toBe('');
});

test.concurrent('so does a base with such a name, and a name that git refuses is refused', async () => {
  const base = `$(id)'"`;
  odd.git('branch', '--move', base);
  for (const branch of ['-f', '--force', 'a b', 'a..b', base]) {
    const { status, body } = await world.api('POST', '/tasks', { msg: 'x', project: 'odd', branch });
    expect([status, body.error.message]).toEqual([422, expect.stringMatching(/^branch: /)]);
  }
  const task = await change('odd');
  await task.approve({ message: '-m' });
  await task.done();
  expect(odd.log(base)).toEqual(['-m', 'Begin']);
});

test.concurrent('deleting a task leaves the work that is nowhere else', async () => {
  const remove = async (command: string) => {
    const task = await change('leftover', `${command}; exit 1`);
    const { worktree, branch } = await task.done();
    const { kept } = (await world.api('DELETE', task.path)).body;
    expect((await world.api('GET', task.path)).status).toBe(404);
    return [kept, existsSync(worktree), leftover.branches().includes(branch)];
  };
  leftover.git('config', 'status.showUntrackedFiles', 'no');
  expect(await remove('true')).toEqual([null, false, false]);
  expect(await remove('touch new')).toEqual([expect.stringContaining('not committed'), true, true]);
  expect(await remove('git commit --allow-empty -m Own')).toEqual([
    expect.stringContaining('lacks'),
    false,
    true,
  ]);
});
