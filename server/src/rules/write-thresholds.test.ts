import {
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Rules } from './rules.ts';

let folder: string;
let path: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'beckon-thresholds-'));
  path = join(folder, 'adapters.yaml');
});
afterEach(() => rmSync(folder, { recursive: true }));

function load(content?: string | Buffer) {
  if (content !== undefined) writeFileSync(path, content);
  return new Rules(path, { changed() {}, warn() {} });
}

const OWN = "# Mine\nadapters:\n    gemini:   off   # for now\n    mine: {recognise: {command: '^007$'}}\n";

test.for([
  [undefined, 'thresholds:\n  quiet_ms: 900\n'],
  ['# Nothing yet', '# Nothing yet\nthresholds:\n  quiet_ms: 900\n'],
  [OWN, `${OWN}thresholds:\n  quiet_ms: 900\n`],
  [`thresholds:\n   quiet_ms:  "500" # slow\n${OWN}`, `thresholds:\n   quiet_ms:  900 # slow\n${OWN}`],
  [
    `thresholds:\n   idle_ms: 700 # why\n${OWN}`,
    `thresholds:\n   idle_ms: 700 # why\n   quiet_ms: 900\n${OWN}`,
  ],
  ['\ufeffthresholds:\r\n  idle_ms: 700\r\n', '\ufeffthresholds:\r\n  idle_ms: 700\r\n  quiet_ms: 900\r\n'],
  ['thresholds:\n  quiet_ms: 5 # a fault\n', 'thresholds:\n  quiet_ms: 900 # a fault\n'],
])('only the value changes in %j', ([before, after]) => {
  expect(load(before).setThresholds({ quiet_ms: 900 })).toMatchObject({
    thresholds: { quiet_ms: 900 },
    faults: [],
  });
  expect(readFileSync(path, 'utf8')).toBe(after);
});

test.for([
  'thresholds: { idle_ms: 700 } # kept\n',
  'thresholds: # kept\n',
  'thresholds:\n  # kept\n',
  'thresholds:\n  quiet_ms: # kept\n',
  'thresholds:\n  quiet_ms:\n  # kept\n',
])('comments and adapters stay in %j', (section) => {
  const { thresholds, agents } = load(section + OWN).setThresholds({ quiet_ms: 900, settle_ms: 10 });
  expect([thresholds.quiet_ms, thresholds.settle_ms, agents]).toEqual([
    900,
    10,
    ['mine', 'claude', 'codex', 'opencode'],
  ]);
  for (const comment of ['# kept', '# Mine', '# for now'])
    expect(readFileSync(path, 'utf8')).toContain(comment);
});

test.for([
  [OWN, { quiet_ms: 199 }, /^quiet_ms: expected a whole number from 200 to 10000/],
  [OWN, { idle_ms: 900, settle_ms: 1.5 }, /^settle_ms: /],
  [OWN, { quite_ms: 500 }, /^quite_ms: no such threshold.*quiet_ms/],
  ['adapters: [oops\n', { quiet_ms: 900 }, /left as it is: .*adapters.yaml, line \d: not valid YAML/],
  ['adapters:\n  claud: off\n', { quiet_ms: 900 }, /adapters.yaml, line 2: adapters.claud/],
  ['thresholds: 5\n', { quiet_ms: 900 }, /thresholds: expected/],
  ['- a list\n', { quiet_ms: 900 }, /left as it is/],
  [Buffer.from(`\ufeff${OWN}`, 'utf16le'), { quiet_ms: 900 }, /not in UTF-8/],
])('a refusal leaves the file as it is: %#', ([content, values, message]) => {
  expect(() => load(content).setThresholds(values)).toThrow(message);
  expect([readFileSync(path), readdirSync(folder)]).toEqual([Buffer.from(content), ['adapters.yaml']]);
});

test('a link stays a link', () => {
  writeFileSync(join(folder, 'real.yaml'), OWN);
  symlinkSync('real.yaml', path);
  expect(load().setThresholds({ quiet_ms: 900 }).thresholds.quiet_ms).toBe(900);
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
});

test('the status says what the file does to each adapter', () => {
  const { adapters } = load(`${OWN}    codex: { dialog: { settle_ms: 5 } }\n`).status();
  expect(adapters.map(({ name, origin }) => `${name} ${origin}`)).toEqual([
    'mine own',
    'claude built_in',
    'codex changed',
    'gemini off',
    'opencode built_in',
  ]);
});
