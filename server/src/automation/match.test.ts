import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { permission, readClaude } from '../../test/claude-screens.ts';
import { observe, recording } from '../../test/recordings.ts';
import { detect } from '../detect/detect.ts';
import { checkRule, draftOf, matches } from './match.ts';

const QUESTION = { agent: 'claude', source: 'local', folder: '/src/app', input_type: 'choice' };
const RULE = { ...QUESTION, prompt: 'Do you want to proceed?', subject: 'npm test', answer: 'Yes' };

function drafted({ agent, question }, pane = {}, asked = {}) {
  const { type, prompt, options, secret, multi, partial, context, subject = context } = question;
  const labels = options.map(({ label }) => label);
  const fields = { input_type: type, prompt, options: labels, option_details: options, secret, multi };
  const view = { agent, source: 'local', cwd: '/src/app', command: 'program', ...fields, ...pane };
  return draftOf(view, { subject, partial, cols: 80, isRemote: false, ...asked });
}

const asking = (command) => readClaude(permission({ command }));
const fits = (draft, rule = RULE) => typeof draft !== 'string' && matches(rule, draft);

/** A recorded screen, with one row's words replaced by any number of rows. */
function edited(name, words = '', rows = ['']) {
  const recorded = recording(name);
  const at = recorded.screen.findLastIndex((row) => row.includes(words));
  const screen = recorded.screen.toSpliced(
    at,
    1,
    ...rows.map((row) => recorded.screen[at].replace(words, row)),
  );
  return detect(observe({ ...recorded, screen }));
}

test.for([
  ['claude/permission-bash-80x24', 'touch marker.txt', ['Yes', 'No']],
  ['claude/fullscreen-permission-bash-80x24', 'touch marker.txt', ['Yes', 'No']],
  ['claude/2.0.76-bash-80x24', '  touch marker.txt\n  Create the marker file', ['Yes']],
  [
    'codex/command-approval-80x24',
    'touch approved.txt',
    ['Yes, proceed', 'No, and tell Codex what to do differently'],
  ],
  [
    'codex/command-approval-45x30',
    'touch approved.txt',
    ['Yes, proceed', 'No, and tell Codex what to do differently'],
  ],
  ['gemini/shell-approval-80x24', 'touch marker.txt && echo created', ['Allow once', 'No, suggest changes']],
  ['gemini/shell-approval-1of2-80x24', 'touch first.txt', ['Allow once', 'No, suggest changes']],
  ['opencode/command-approval-80x24', 'touch approved.txt', ['Allow once', 'Reject']],
  ['claude/trust-folder-80x24', expect.any(String), ['No, exit']],
])('%s gives its command, and no lasting answer', ([name, subject, answers]) => {
  expect(drafted(edited(name))).toMatchObject({ subject, answers });
});

test("the model's description may be any, and cannot stand in for the command", () => {
  const rule = { ...RULE, subject: 'touch marker.txt' };
  const name = 'claude/permission-bash-80x24';
  expect(fits(drafted(edited(name, 'Create the marker file', ['Make it'])), rule)).toBe(true);
  expect(fits(drafted(edited(name, 'Create the marker file', ['npm test'])))).toBe(false);
  expect(fits(drafted(edited(name, 'touch marker.txt', ['rm -rf x', '', 'npm test'])))).toBe(false);
  expect(fits(drafted(edited(name, 'touch marker.txt', ['rm -rf x', '╌'.repeat(78), 'npm test'])))).toBe(
    false,
  );
  const codex = edited('codex/command-approval-80x24', 'Do you want to create the marker file?', ['x']);
  expect(drafted(codex).subject).toBe('touch approved.txt');
});

test.for([
  'npm test; rm -rf x',
  'npm test && rm -rf x',
  'npm test\n rm -rf x',
  'rm -rf x\n npm test',
  'npm\n test',
  'npm  test',
  'npm\u00a0test',
  'npm t\u0435st',
  'NPM test',
  'npm tests',
])('npm test is not %j', (command) => {
  expect(fits(drafted(asking('npm test')))).toBe(true);
  expect(fits(drafted(asking(command)))).toBe(false);
});

test.for([
  [`echo ${'word '.repeat(13)}more\n reboot`, /wrapped/],
  [`./${'a'.repeat(76)}\n b`, /wrapped/],
  ['echo \\\n reboot', /backslash/],
  ['deploy sk-ant-••••••••••••••••••••', /masked/],
  ['deploy the…', /cut off/],
  ['(value cannot be shown in full — approval withheld; one-time options only)', /hidden/],
  [Array(11).fill('true').join('\n '), /over 10 lines/],
])('no rule can be made of %j', ([command, reason]) => {
  expect(drafted(asking(command))).toMatch(reason);
});

test.for([
  'claude/permission-bash-tall-80x24',
  'claude/permission-bash-amend-80x24',
  'claude/ask-multi-80x24',
  'codex/command-approval-long-80x24',
  'codex/sign-in-api-key-80x24',
  'gemini/shell-approval-long-80x24',
  'gemini/0.21.3-bash-80x24',
  'opencode/command-approval-long-80x24',
])('no rule can be made of %s', (name) => {
  expect(drafted(edited(name))).toBeTypeOf('string');
});

test('the agent, the folder and the source must be the same', () => {
  const reading = asking('npm test');
  expect(fits(drafted(reading, { source: 'terminal' }))).toBe(true);
  const others = [{ agent: 'codex' }, { cwd: '/src/app/sub' }, { cwd: '/src/app2' }, { source: 'gateway' }];
  for (const pane of others) expect(fits(drafted(reading, pane)), JSON.stringify(pane)).toBe(false);
  expect(
    fits(drafted(reading, { source: 'gateway' }, { cols: undefined }), { ...RULE, source: 'gateway' }),
  ).toBe(true);
  expect(drafted(reading, { command: 'ssh' }, { isRemote: true })).toMatch(/behind ssh/);
});

test.runIf(process.platform === 'linux')("the kernel's word on the folder outranks the source's", () => {
  expect(drafted(asking('npm test'), {}, { pid: process.pid }).folder).toBe(process.cwd());
});

test('an option that has become lasting, or is there twice, is not picked', () => {
  const reading = asking('npm test');
  expect(fits(drafted(reading, { option_details: [{ lasting: true }] }))).toBe(false);
  expect(fits(drafted(reading, { option_details: [{ description: 'For this session' }] }))).toBe(false);
  expect(fits(drafted(reading, { options: ['Yes', 'Yes'] }))).toBe(false);
  expect(drafted(reading, { input_type: 'confirm', prompt: 'Always allow npm?' }).answers).toEqual(['no']);
});

test.for([
  [{ folder: 'src/app' }, /^folder: /],
  [{ answer: "Yes, and don't ask again" }, /^answer: .*lasting/],
  [{ input_type: 'confirm', answer: 'sure' }, /^answer: /],
  [{ input_type: 'text', prompt: 'Password:' }, /secret/],
  [{ input_type: 'text', answer: `sk-ant-${'k3y'.repeat(9)}` }, /^answer: .*secret/],
  [{ input_type: 'text', answer: 'a\nb' }, /^answer: .*one line/],
])('a rule with %j is refused', ([change, message]) => {
  expect(() => checkRule({ ...RULE, ...change })).toThrow(message);
});

test('a rule that is typed by hand reads like one that is made from a card', () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-rule-')));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  symlinkSync(folder, join(folder, 'link'));
  const rule = checkRule({
    ...RULE,
    source: 'terminal',
    folder: `${folder}/link/`,
    subject: 'npm test \r\n',
  });
  expect(rule).toEqual({ ...RULE, folder });
});

test('blank lines that push the rest of a command out of its dialog make it partial', () => {
  const recorded = recording('opencode/command-approval-long-80x24');
  const [blank] = recorded.screen.slice(
    recorded.screen.findIndex((row) => row.includes('Shell command')) + 1,
  );
  const screen = recorded.screen.map((row) => (/step (?!1 )/.test(row) ? blank : row));
  const reading = detect(observe({ ...recorded, screen }));
  expect(reading.question.subject).toBe('echo "step 1 of the migration" >> steps.txt');
  expect(drafted(reading)).toMatch(/hidden/);
});
