import { expect, test } from 'vitest';
import { observe, recording } from '../../test/recordings.ts';
import { detect } from '../detect/detect.ts';
import { optionLasts, setsUpAgent } from './lasting.ts';

function paneOf(name) {
  const { agent, question } = detect(observe(recording(name)));
  const options = question.options.map(({ label }) => label);
  return { agent, prompt: question.prompt, options, option_details: question.options };
}

test.for([
  ['claude/permission-bash-80x24', [1, 2]],
  ['codex/trust-folder-80x24', [0]],
  ['opencode/always-confirm-80x24', [0]],
  ['strangers/crush-bash-80x24', [1]],
])('the lasting options of %s', ([name, lasting]) => {
  const pane = paneOf(name);
  expect([...pane.options.keys()].filter((index) => optionLasts(pane, index))).toEqual(lasting);
});

test.for([
  ['claude/picker-model-45x30', true],
  ['claude/confirm-switch-model-45x30', true],
  ['codex/sign-in-80x24', true],
  ['gemini/auth-menu-80x24', true],
  ['claude/ask-multi-80x24', false],
  ['codex/command-approval-80x24', false],
])('%s sets an agent up: %s', ([name, isSetUp]) => {
  expect(setsUpAgent(paneOf(name))).toBe(isSetUp);
});
