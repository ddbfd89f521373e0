import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { observe, recording } from '../../test/recordings.ts';
import { screenFromRows } from '../terminal/capture.ts';
import { Rules } from './rules.ts';

const folder = mkdtempSync(join(tmpdir(), 'beckon-rules-'));
const path = join(folder, 'adapters.yaml');
afterAll(() => rmSync(folder, { recursive: true }));

function load(content) {
  writeFileSync(path, content);
  const warnings = [];
  const rules = new Rules(path, { changed() {}, warn: (message) => warnings.push(message) });
  const save = (next) => {
    writeFileSync(path, next);
    rules.reload();
  };
  return { rules, warnings, save };
}

const RULE = '─'.repeat(80);

function agentSaying(words, { command = 'claude', title = '' } = {}) {
  const rows = ['❯ Go', '', `● ${words}`, '', RULE, '❯ ', RULE, '  ? for shortcuts'];
  const screen = screenFromRows({ cols: 80, rows, cursor: { x: 2, y: 5, visible: true }, alternate: false });
  return { screen, title, command, tty: { input: 'poll', canonical: false, echo: false } };
}

const claudeErrors = (value) => `adapters:\n  claude:\n    transcript:\n      error: ${value}\n`;
const statusOf = (rules, words) => rules.read(agentSaying(words)).status;

test.each([
  ["{ add: '^Boom' }", 'error', 'error'],
  ["{ add: ['^Bang', '^Boom'] }", 'error', 'error'],
  ["'^Boom'", 'error', 'idle'],
  ['[]', 'idle', 'idle'],
  ['', 'idle', 'error'],
  ['{ add: }', 'idle', 'error'],
])('error: %s', (value, own, builtIn) => {
  const { rules, warnings } = load(claudeErrors(value));
  expect([statusOf(rules, 'Boom'), statusOf(rules, 'API Error: 500'), warnings]).toEqual([own, builtIn, []]);
});

test('an agent is added, and another is switched off', () => {
  const { rules } = load(`adapters:
    claude: off
    mine:
      recognise: { command: ^mine$ }
      interrupt_keys: C-c
      transcript:
        agent: '^● '
        may_wait: { when: to answer, label: Open it, key: tab }`);
  expect(rules.status().agents).toEqual(['mine', 'codex', 'gemini', 'opencode']);
  expect(rules.read(agentSaying('Done')).agent).toBe(null);
  expect(rules.read(agentSaying('Done', { command: 'mine' }))).toMatchObject({
    agent: 'mine',
    summary: 'Done',
    interruptKeys: ['C-c'],
  });
});

test('numbers, switches and thresholds are set, and the rest stays', () => {
  const dialog = observe(recording('claude/permission-bash-80x24'));
  const { rules, save } = load('adapters:\n  claude:\n    dialog: { settle_ms: "700", digits_act: no }');
  expect(rules.read(dialog).question).toMatchObject({ settleMs: 700, prompt: 'Do you want to proceed?' });
  expect(rules.read(dialog).question.entry.digits.filter(Boolean)).toEqual([]);
  save('thresholds: { settle_ms: 900, idle_ms: 3000 }');
  expect(rules.read(dialog).question.settleMs).toBe(900);
  expect(rules.thresholds).toMatchObject({ idle_ms: 3000, quiet_ms: 400 });
});

test.each([
  ['adapters:\n  claude: [\n', /line 3: not valid YAML/],
  ['adaptors: {}', /line 1: adaptors: no such field. Did you mean "adapters"\?/],
  ['adapters:\n  claud: off', /line 2: adapters.claud: .*Did you mean "claude"\?/],
  ['adapters:\n  Mine:\n    recognise: { command: x }', /line 2: .*small letters/],
  ['adapters:\n  claude:\n    dialog:\n      lastin: x', /line 4: .*Did you mean "lasting"\?/],
  ['adapters:\n  claude:\n    interrupt_keys: [Esc]', /line 3: .*expected one of .*Escape/],
  ['adapters:\n  claude:\n    dialog:\n      note: { hint: x }\n      pointers: []', /line 5: .*pointers/],
  [
    'adapters:\n  gemini:\n    dialog:\n      note: { hint: x }',
    /line 4: .*note.options: this field is needed/,
  ],
  [
    claudeErrors('\n        add:\n          - ok\n          - (open'),
    /line 7: .*add\[1\]: .*Unterminated group/,
  ],
  [claudeErrors('"\\bBoom"'), /line 4: .*backspace/],
  [claudeErrors("''"), /line 4: .*matches everything/],
  [claudeErrors('{ ad: x }'), /line 4: .*"add:"/],
  ['thresholds:\n  quiet_ms: 2s', /line 2: .*a whole number from 200 to 10000, but got "2s"/],
  ['#'.repeat(70_000), /at most 64 KiB/],
])('fault %# is named, and the last good rules stay', (content, fault) => {
  const { rules, warnings, save } = load(claudeErrors('{ add: ^Boom }'));
  save(content);
  expect(rules.status().faults).toEqual([expect.stringMatching(fault)]);
  expect(warnings).toEqual([expect.stringContaining('The last good rules stay in force.')]);
  expect(statusOf(rules, 'Boom')).toBe('error');
  save('');
  expect([rules.status().faults, statusOf(rules, 'Boom')]).toEqual([[], 'idle']);
});

test('a file from Windows reads like a clean one', () => {
  const text = `\ufeff${claudeErrors('{ add: ^Bööm }').replaceAll('\n', '\r\n')}`;
  expect(statusOf(load(Buffer.from(text, 'utf16le')).rules, 'Bööm')).toBe('error');
});

test('a pattern that would never end is set aside alone, until the next save', () => {
  const content = claudeErrors("\n        add:\n          - ^Boom\n          - '^(\\w+\\s?)+!$'");
  const { rules, warnings, save } = load(content);
  expect(statusOf(rules, `${'a'.repeat(70)}?`)).toBe('idle');
  expect(warnings).toEqual([expect.stringMatching(/line 7: .*\^\(\\w\+\\s\?\)\+!\$ took over 10 ms/)]);
  expect(rules.status().faults).toEqual(warnings);
  expect(['Boom', 'API Error', 'Oh!'].map((words) => statusOf(rules, words))).toEqual([
    'error',
    'error',
    'idle',
  ]);
  save(content);
  expect(statusOf(rules, 'Oh!')).toBe('error');
});

test("a title's decoration is timed too, past its first match", () => {
  const { rules } = load("adapters:\n  claude:\n    title: { decoration: '^-|(a+)+b' }");
  const title = `-${'a'.repeat(60)}`;
  expect(rules.read(agentSaying('Done', { title })).title).toBe(title);
  expect(rules.status().faults).toEqual([expect.stringContaining('title.decoration')]);
});
