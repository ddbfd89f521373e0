import { describe, expect, test } from 'vitest';
import { wrap } from '../../../test/claude-screens.ts';
import { printed, TTY } from '../../../test/printed.ts';
import { detect } from '../detect.ts';

const read = (output, setting) => detect(printed(output, setting));
const block = (...lines) => `[INPUT_REQUIRED]\n${lines.join('\n')}\n`;
const eachLine = (change) => (text) => text.replace(/^.+$/gm, change);

const TEXT = block('TYPE: text', 'PROMPT: Branch name:');
const CHOICE = block('TYPE: choice', 'PROMPT: Which?', 'OPTIONS:', '1) Yes', '2) No');
const CONFIRM = block('TYPE: confirm', 'MESSAGE: Deploy to production?');

describe.each([
  [TEXT, { type: 'text', prompt: 'Branch name:', options: [], entry: { replies: [] } }],
  [
    CHOICE,
    {
      type: 'choice',
      prompt: 'Which?',
      options: [{ label: 'Yes' }, { label: 'No' }],
      entry: { replies: ['1', '2'] },
    },
  ],
  [CONFIRM, { type: 'confirm', prompt: 'Deploy to production?', entry: { replies: ['yes', 'no'] } }],
])('%j', (output, question) => {
  test.each([
    ['as it is', (text) => text],
    ['coloured', eachLine((line) => `\x1b[1;33m${line.replace(':', ':\x1b[0;36m')}\x1b[0m`)],
    ['indented', eachLine((line) => `    ${line}`)],
    ['behind one bullet', (text) => `●${eachLine((line) => `  ${line}`)(text).slice(1)}`],
    ['with a bullet on every line', eachLine((line) => `- ${line}`)],
    ['in lower case', (text) => text.replace(/[A-Z_]{4,}/g, (word) => word.toLowerCase())],
    ['with its type in capitals', (text) => text.replace(/TYPE: \w+/, (line) => line.toUpperCase())],
    ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['with blank lines', (text) => text.replaceAll('\n', '\n\n')],
    ['with "1."', (text) => text.replaceAll(')', '.')],
    ['in Markdown bold', (text) => text.replace(/^(\[\w+\]|[A-Z]+:)/gm, '**$1**')],
    ['in a code fence', (text) => `\`\`\`\n${text}\`\`\`\n`],
    ['with its type last', (text) => text.replace(/(TYPE.*\n)([\s\S]*)/, '$2$1')],
    ['without its last line feed', (text) => text.trimEnd()],
    ['after output that did not end its line', (text) => `Working...${text}`],
    ['at the bottom of a full screen', (text) => 'output\n'.repeat(60) + text],
    ['after an answered one', (text) => `${block('TYPE: text', 'PROMPT: Name?')}Ada\n${text}`],
    ...['> ', '>>> ', '? ', 'Answer: ', 'Your choice [1-2]: ', '(yes/no): '].map((cue) => [
      `with the cue "${cue}"`,
      (text) => text + cue,
    ]),
  ])('is read %s', (_, change) => {
    for (const tty of [TTY.line, TTY.unknown, TTY.busy]) {
      expect(read(change(output), { tty })).toMatchObject({ question, draft: undefined });
    }
  });

  test.each([
    ['other output', 'Done.\n', {}],
    ['output that has not ended its line', 'Working', { tty: TTY.busy }],
    ['its answer', '1\n', { tty: TTY.busy }],
    ['its answer after a cue', '> 1\n', { tty: TTY.busy }],
    ["bash's prompt", 'dev@box:~$ ', { command: 'bash', tty: TTY.raw }],
    ["dash's prompt", '$ ', { command: 'dash' }],
    ['a themed prompt', '❯ ', { command: 'zsh', tty: TTY.raw }],
    ["a remote shell's prompt", 'dev@box:~$ ', { command: 'ssh', tty: TTY.raw }],
  ])('is not open before %s', (_, after, setting) => {
    expect(read(output + after, setting).question).toBeUndefined();
  });

  test('gives way to a question that follows it', () => {
    expect(read(`${output}Erase the disk? [y/N] `).question.prompt).toBe('Erase the disk? [y/N]');
  });

  test('is one question from its last character on, when it arrives in pieces', () => {
    const whole = read(output).question.fingerprint;
    for (const after of ['', '\n', '\n>', '\n> ']) {
      expect(read(output.trimEnd() + after).question.fingerprint).toBe(whole);
    }
    // An answer to a part of it is then refused as stale.
    for (let end = 1; end < output.trimEnd().length; end++) {
      expect(read(output.slice(0, end)).question?.fingerprint).not.toBe(whole);
    }
  });
});

const LONG = 'Shall every session that was opened before the migration be dropped from the store?';

test.each([
  ['the terminal', () => `MESSAGE: ${LONG}`],
  ['the program', (cols) => wrap(`MESSAGE: ${LONG}`, cols - 1).join('\n')],
  ['the program, with an indent', () => wrap(`MESSAGE: ${LONG}`, 25).join('\n  ')],
])('a line that %s wrapped is read whole', (_, line) => {
  for (let cols = 30; cols < 100; cols++) {
    const { question } = read(block('TYPE: confirm', line(cols)), { cols });
    expect(question?.prompt, `at ${cols} columns`).toBe(LONG);
  }
});

// A remote tmux draws a word that the terminal broke just as a program draws a fold in the last column.
test('a fold in the last column may lose its space, and nothing else', () => {
  for (let cols = 30; cols < 100; cols++) {
    const { question } = read(block('TYPE: confirm', ...wrap(`MESSAGE: ${LONG}`, cols)), { cols });
    expect(question?.prompt.replaceAll(' ', ''), `at ${cols} columns`).toBe(LONG.replaceAll(' ', ''));
  }
});

test.each([
  [block('TYPE: confirm', `MESSAGE: ${LONG}`), 'yes'],
  [block('TYPE: text', `PROMPT: ${LONG}`), 'only the old ones'],
  [block('TYPE: choice', 'OPTIONS:', '1) Keep', `2) ${LONG.slice(0, -1)}`), '2'],
])('an answer closes a block whose last line fills its row: %#', (output, answer) => {
  for (let cols = 30; cols < 100; cols++) {
    expect(
      read(`${output + answer}\n`, { cols, tty: TTY.busy }).question,
      `at ${cols} columns`,
    ).toBeUndefined();
  }
});

test('a choice needs no prompt, and keeps its own numbers', () => {
  expect(read(block('TYPE: choice', 'OPTIONS:', '0) Skip', '5) Retry')).question).toMatchObject({
    prompt: 'Choose an option',
    entry: { replies: ['0', '5'] },
  });
});

test.each([
  ['below it', `${TEXT}fi`],
  ['after a cue', `${TEXT}> fi`],
  ['after a worded cue', `${TEXT}Answer: fi`],
  ['on the line of its prompt', `${TEXT.trimEnd()} fi`],
])('what is typed %s is a draft', (_, output) => {
  const { question, draft } = read(output);
  expect([question.fingerprint, draft]).toEqual([read(TEXT).question.fingerprint, 'fi']);
});

test('text is secret with echo off, or by its words', () => {
  expect(read(TEXT).question.secret).toBe(false);
  expect(read(TEXT, { tty: TTY.unechoed }).question.secret).toBe(true);
  expect(read(`${block('TYPE: text', 'PROMPT: API key:')}abc`)).toMatchObject({
    question: { secret: true },
    draft: '•••',
  });
});

test.each([
  ['an unknown type', block('TYPE: date', 'PROMPT: When?')],
  ['no options', block('TYPE: choice', 'PROMPT: Which?')],
  ['no prompt', block('TYPE: text')],
  ['its header in quotes', `echo "${TEXT}`],
])('a block with %s is not a marker', (_, output) => {
  expect(read(output, { tty: TTY.busy }).question).toBeUndefined();
});
