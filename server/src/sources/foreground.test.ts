import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { privateTmux } from '../../test/private-tmux.ts';
import { inputByWaitChannel, LOCAL_PROC, probeForeground } from './foreground.ts';

const node = (code) => `'${process.execPath}' -e '${code}; console.log("ready")'`;

test.each([
  ['echo ready; read x', 'read'],
  ['echo ready; sleep 99 | read x </dev/tty', 'read'],
  ['echo ready; read -t 99 x', 'poll'],
  [node('process.stdin.resume()'), 'poll'],
  ['echo ready; sleep 99 | cat', 'none'],
])('%s waits on its terminal as: %s', async (script, expected) => {
  const { run, open } = privateTmux();
  const id = await open(script);
  await expect.poll(() => run('capture-pane', '-p', '-t', id), { timeout: 15_000 }).toContain('ready');
  const [pid, tty] = (await run('display', '-p', '-t', id, '#{pane_pid} #{pane_tty}')).split(' ');
  const known = existsSync('/proc/self/stat') ? expected : 'unknown';
  await expect.poll(() => probeForeground(Number(pid), tty).input, { timeout: 15_000 }).toBe(known);
});

test('a child that ends while it is looked at is not taken for one that may be reading', () => {
  const stat = (pid) => `${pid} (sh) S 1 7 7 0 7 ${'0 '.repeat(11)}1`;
  const probe = (files) =>
    probeForeground(7, '/dev/pts/0', { ...LOCAL_PROC, read: (path) => files[path] }).input;
  const shell = { '/proc/7/stat': stat(7), '/proc/7/task/7/wchan': 'do_wait' };
  expect(probe({ ...shell, '/proc/7/task/7/children': '8 ', '/proc/8/stat': stat(8) })).toBe('busy');
  expect(probe(shell), 'on a kernel that lists no children').toBe('unknown');
});

test('the wait channel stands in where tracing is restricted', () => {
  const channels = ['wait_woken', 'do_select', 'ep_poll', 'hrtimer_nanosleep', 'do_wait', '0'];
  expect(channels.map(inputByWaitChannel)).toEqual(['read', 'poll', 'poll', 'none', 'none', 'unknown']);
});
