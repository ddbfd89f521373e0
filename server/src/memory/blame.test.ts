import { expect, test } from 'vitest';
import { blame } from './blame.ts';
import { memoryGroupOf } from './kernel.ts';

const MB = 1024 * 1024;

/** Panes a and b share the tmux server's cgroup. Pane c has one of its own. */
const PROCESSES = [
  { uid: 'a', pid: 1, name: 'bash', bytes: 2 * MB, group: '/tmux' },
  { uid: 'a', pid: 2, name: 'node', bytes: 900 * MB, group: '/tmux' },
  { uid: 'b', pid: 3, name: 'codex', bytes: 200 * MB, group: '/tmux' },
  { uid: 'c', pid: 4, name: 'claude', bytes: 300 * MB, group: '/c' },
];

function treesWithout(gone) {
  const of = (uid) => PROCESSES.filter((one) => one.uid === uid && !gone.includes(one.pid));
  return new Map(['a', 'b', 'c'].map((uid) => [uid, { processes: of(uid), serverGroup: '/tmux' }]));
}

const victim = (pid, group) => [{ pid, name: 'x', bytes: MB, group }];

test.for([
  ['the log names a process of a pane', { gone: [2, 3], victims: victim(3) }, ['b']],
  [
    'the log names a stranger, while a pane got a plain SIGKILL',
    { gone: [2], victims: victim(9, '/tmux') },
    [],
  ],
  ["the log names a newcomer in a pane's own cgroup", { victims: victim(9, '/c') }, ['c']],
  ["a pane's own cgroup counts it", { gone: [2], counts: { '/c': 1, '/tmux': 0 } }, ['c']],
  ['a shared cgroup counts it', { gone: [2, 3], counts: { '/c': 0, '/tmux': 1 } }, ['probably a']],
  [
    'it counts two',
    { gone: [2, 3], count: 2, counts: { '/c': 0, '/tmux': 2 } },
    ['probably a', 'probably b'],
  ],
  ['no cgroup of a pane counts it', { gone: [2, 4], counts: { '/c': 0, '/tmux': 0 } }, []],
  ['only a small process has gone', { gone: [1], counts: { '/c': 0, '/tmux': 1 } }, []],
  ['the cgroup has gone with its pane', { gone: [2, 4], counts: { '/tmux': 0 } }, ['probably c']],
])('%s', ([, { gone = [], victims, count = 1, counts = {} }, blamed]) => {
  const trees = { before: treesWithout([]), after: treesWithout(gone) };
  const kills = blame({ ...trees, count, victims, killsIn: (group) => counts[group] });
  expect(kills.map(({ uid, isCertain }) => (isCertain ? uid : `probably ${uid}`))).toEqual(blamed);
});

test('the memory cgroup is found under either version', () => {
  expect(memoryGroupOf('0::/user.slice/tmux-spawn-1.scope\n')).toBe('/user.slice/tmux-spawn-1.scope');
  expect(memoryGroupOf('8:pids:/\n4:memory:/lab\n0::/other\n')).toBe('/lab');
});
