import { expect, test } from 'vitest';
import { agentIn } from './command-line.ts';

const AGENTS = ['claude', 'codex', 'gemini'];

test.each([
  ['claude', 'claude', true],
  ['  \\claude --resume "a; codex"', 'claude', true],
  ['KEY="a b" env -i "/opt/my tools/codex" exec', 'codex', true],
  ['npx -y @anthropic-ai/claude-code@latest', 'claude', true],
  ['cd api&&gemini', 'gemini', true],
  ['npm ci; (codex)', 'codex', false],
  ['git diff | claude -p review', 'claude', false],
])('%s runs an agent', (line, agent, isFirst) => {
  expect(agentIn(line, AGENTS)).toEqual({ agent, isFirst });
});

test.each([
  '',
  'which claude',
  'git commit -m "x; claude"',
  'beckon run -- claude',
  'tmux new claude',
  'claudette',
])('"%s" runs none that is the bridge\'s to report', (line) => expect(agentIn(line, AGENTS)).toBeUndefined());
