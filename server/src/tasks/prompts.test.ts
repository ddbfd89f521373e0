import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { phasePrompt } from './prompts.ts';
import { Templates } from './templates.ts';
import { commitMessageOf, slugOf } from './wording.ts';

const home = mkdtempSync(join(tmpdir(), 'beckon-'));
afterAll(() => rmSync(home, { recursive: true }));
const templates = new Templates(home);
const briefingOf = (fields) => phasePrompt(templates, { phase: 'execute', skills: [], mcps: [], ...fields });
const promptOf = (fields) => briefingOf(fields).prompt;

test('a message arrives as it was written', () => {
  const msg = 'Keep {{branch}} and $1\n\n\n\n    indented';
  expect(promptOf({ msg })).toContain(`${msg}\n\nYou are in a git worktree`);
});

test('a document that does not fit on a command line is handed over as a file', () => {
  const [msg, handed] = ['é'.repeat(50_000), 'step\n'.repeat(30_000)];
  const { prompt, documents } = briefingOf({ msg, handed });
  expect(Buffer.byteLength(prompt)).toBeLessThan(128 * 1024);
  expect(prompt).toContain(`${msg}\n\nWork from the document in .beckon-task/handed.md.`);
  expect(documents).toEqual({ 'handed.md': handed });
});

test('a template reads the same however it was saved, and a faulty one names its file', () => {
  mkdirSync(join(home, 'templates'));
  const path = join(home, 'templates/plan.md');
  const saved = '\ufeffPlan {{ message }}\r\n\r\n{{artifact}}\r\n\r\nThanks\r\n';
  for (const encoding of ['utf8', 'utf16le']) {
    writeFileSync(path, saved, encoding);
    expect(promptOf({ phase: 'plan', msg: 'it' })).toBe('Plan it\n\nThanks');
  }
  writeFileSync(path, 'Plan {{msg}}');
  expect(() => promptOf({ phase: 'plan', msg: 'it' })).toThrow(`${path}: there is no {{msg}}`);
});

test.for([
  ['Fix the login', 'Fix the login'],
  ['\n Fix it\r\n\r\nIt loops.\r\n', 'Fix it\n\nIt loops.'],
  ['Fix  it \nIt loops.', 'Fix it\n\nIt loops.'],
  ['word '.repeat(20), `${'word '.repeat(14).trim()}…\n\n${'word '.repeat(20).trim()}`],
])('the commit message of %j', ([msg, message]) => {
  expect(commitMessageOf(msg)).toBe(message);
});

test.for([
  ['Größe ändern: café!', 'grosse-andern-cafe'],
  ['ログインを直す', ''],
  ['--force $(id) ../x', 'force-id-x'],
  ['a'.repeat(50), 'a'.repeat(32)],
  ['Move the settings page into its own folder', 'move-the-settings-page-into-its'],
])("the branch's words for %j", ([msg, slug]) => {
  expect(slugOf(msg)).toBe(slug);
});
