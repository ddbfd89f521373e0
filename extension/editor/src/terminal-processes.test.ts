import { expect, test } from 'vitest';
import { findIn } from './terminal-processes.ts';

const PROXY = '/usr/bin/node /opt/beckon/dist/server/shim-run.js /home/ada/.beckon /usr/bin/claude';

test.each([
  ['running', ['claude']],
  ['running', ['node /usr/lib/claude.js', 'tmux ls']],
  ['starting', ['/bin/sh /home/ada/.beckon/shims/claude']],
  ['elsewhere', [PROXY, 'claude']],
  ['elsewhere', ['/bin/sh /home/ada/bin/claude', PROXY]],
  ['elsewhere', ['node /usr/bin/beckon run -- claude', 'claude']],
  ['elsewhere', ['tmux attach']],
  ['absent', ['npm ci']],
])('the agent is %s below %j', (finding, line) => {
  const rows = ['bash', ...line].map((command, depth) => `  ${10 + depth} ${9 + depth} ${command}`);
  expect(findIn([`99 1 ${PROXY}`, ...rows].join('\n'), 10, 'claude')).toBe(finding);
});
