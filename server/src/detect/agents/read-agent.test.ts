import { describe, expect, test } from 'vitest';
import { composer, dim, grey, permission, readClaude, wrap } from '../../../test/claude-screens.ts';
import { printed, TTY } from '../../../test/printed.ts';
import { detect } from '../detect.ts';

const SPINNER = ['', '✻ Thinking… (3s)'];
const TASKS = ['', '  3 tasks (1 done, 2 open)', '  ✔ Add the table', '  ◻ Add the route', '  ◻ Write tests'];
const STATUS_LINE = Array.from({ length: 9 }, (_, row) => `  status ${row}: main +12 -3 | 41% context`);

test.each([
  ['an offer', ['● The fix works. Is that enough? If yes, I can open a PR']],
  ['a y/n hint', ['● It stops at:', '', '  Overwrite config.json? [y/N]']],
  ['a quoted menu', ['● It printed:', '', '  Proceed?', '  ❯ 1. Yes', '    2. No', '', '  Esc to cancel']],
  ['a quoted dialog', ['● It printed:', ...permission({ cols: 70 }).map((row) => `  ${row}`)]],
])('prose with %s is no question', (_, rows) => {
  const reading = readClaude([...rows, ...composer()]);
  expect(reading.status).toBe('idle');
  expect(reading.composer).toBeDefined();
});

describe.each([80, 48, 40])('at %i columns', (cols) => {
  test.each([
    '↑/↓ to navigate · enter to select · esc to cancel',
    '↑/↓ to navigate · enter to confirm · esc to cancel',
    'Press Enter to accept, or Escape to go back to the conversation',
    '',
  ])('a menu with the footer "%s" is the same question', (hint) => {
    const { question } = readClaude(['● Testing.', ...permission({ cols, hint })], cols);
    expect(question.options.map(({ label }) => label)).toEqual([
      'Yes',
      'Yes, and don’t ask again for npm commands in this project',
      'No',
    ]);
    expect(question.fingerprint).toBe(readClaude(['● Testing.', ...permission()]).question.fingerprint);
  });
});

test.each([
  ['a task list', TASKS],
  ['a status line of nine rows', STATUS_LINE],
])('%s below a dialog or the composer changes nothing', (_, below) => {
  for (const rows of [permission(), composer(), composer('half a thought')]) {
    expect(readClaude(['● Done.', ...rows, ...below])).toEqual(readClaude(['● Done.', ...rows]));
  }
});

test.each(['esc to cancel', 'esc to interrupt', '1. Yes'])(
  'a dim "%s" in the composer is no draft',
  (text) => {
    expect(readClaude(['● Done.', ...composer(dim(text))])).toMatchObject({
      status: 'idle',
      draft: undefined,
    });
  },
);

test('an open question outranks a spinner', () => {
  expect(readClaude([...SPINNER, ...composer()]).status).toBe('running');
  expect(readClaude([...SPINNER, ...permission()]).status).toBe('waiting_input');
  expect(readClaude([...permission(), ...SPINNER, grey('  esc to interrupt')]).status).toBe('waiting_input');
});

test('a dialog is told from another by its command, and not by its cursor', () => {
  const fingerprint = (dialog) => readClaude(permission(dialog)).question.fingerprint;
  expect(fingerprint({ focus: 2 })).toBe(fingerprint({}));
  expect(fingerprint({ command: 'rm -rf /tmp/a' })).not.toBe(fingerprint({ command: 'rm -rf / tmp/a' }));
  expect(fingerprint({ command: 'retry in 5s' })).not.toBe(fingerprint({ command: 'retry in 9s' }));
});

test.each([
  ['dialog', permission()],
  ['composer', composer()],
])('the %s that a dead agent left above a shell takes no keys', (_, rows) => {
  const output = `${rows.join('\n')}\ndev@box:~$ `;
  const reading = detect(printed(output, { command: 'bash', title: '✳ Claude Code', tty: TTY.raw }));
  expect(reading).toEqual({ agent: null, status: 'idle', summary: 'dev@box:~$', why: expect.anything() });
});

describe("a marker in an agent's message", () => {
  const block = ['[INPUT_REQUIRED]', 'TYPE: choice', 'PROMPT: Which one?', 'OPTIONS:', '1. Red', '2. Blue'];
  const message = ['● Two would do.', '', ...block.map((row) => `  ${row}`)];

  test('is open when it ends the last one, and is answered as a message', () => {
    expect(readClaude([...message, '', '✻ Worked for 3s', ...composer()]).question).toMatchObject({
      prompt: 'Which one?',
      context: 'Two would do.',
      options: [{ label: 'Red' }, { label: 'Blue' }],
      entry: { kind: 'message', replies: ['1', '2'] },
    });
  });

  test('is read behind the bullet, and unwrapped', () => {
    const words = 'Shall the old sessions be dropped before the migration runs?';
    const rows = ['TYPE: confirm', ...wrap(`MESSAGE: ${words}`, 38)].map((row) => `  ${row}`);
    expect(readClaude(['● [INPUT_REQUIRED]', ...rows, ...composer('', 40)], 40).question.prompt).toBe(words);
  });

  test.each([
    ['more prose', ['', '  That is how a program asks.']],
    ['an answer', ['', '❯ 1']],
    ['a spinner', SPINNER],
  ])('is not open before %s', (_, after) => {
    expect(readClaude([...message, ...after, ...composer()]).question).toBeUndefined();
  });

  test('does not outrank a dialog', () => {
    expect(readClaude([...message, ...permission()]).question.prompt).toBe('Do you want to proceed?');
  });
});

test("a cursor that rests in a finished tool's box does not make it a field", () => {
  const box = [
    `╭${'─'.repeat(40)}╮`,
    `│ ${'✓  Shell Run it'.padEnd(39)}│`,
    `│${' '.repeat(40)}│`,
    `│ ${'created'.padEnd(39)}│`,
    `╰${'─'.repeat(40)}╯`,
  ];
  const reading = detect(
    printed(`${box.join('\n')}\x1b[?25l\x1b[4;10H`, { command: 'gemini', tty: TTY.raw }),
  );
  expect(reading).toMatchObject({ agent: 'gemini', status: 'running' });
});
