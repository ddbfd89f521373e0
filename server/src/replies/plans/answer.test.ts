import { describe, expect, test } from 'vitest';
import { composer, permission, readClaude } from '../../../test/claude-screens.ts';
import { keysOf } from '../../../test/keys.ts';
import { printed, TTY } from '../../../test/printed.ts';
import { observe, recording } from '../../../test/recordings.ts';
import { detect } from '../../detect/detect.ts';
import { planAnswer } from './answer.ts';

const recorded = (name) => observe(recording(name));
const read = (name) => detect(recorded(name));

function plan(observation, value, rest = {}) {
  const reading = detect(observation);
  return planAnswer(reading, { type: reading.question.type, value, ...rest }, observation.tty);
}

const refusal = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });
const down = (times) => Array(times).fill('<Down>');

describe('keys', () => {
  test.each([
    ['claude/permission-bash-80x24', 1, ['1']],
    ['claude/permission-bash-80x24', 'No', ['4']],
    ['claude/permission-edit-80x24', 'No', ['3']],
    ['claude/trust-folder-80x24', 1, ['<Enter>']],
    ['claude/trust-folder-80x24', 2, ['<Down>', '<Enter>']],
    ['claude/onboarding-security-45x30', true, ['<Enter>']],
    ['claude/ask-free-text-80x24', 'a\r\nb', ['«a\nb»', '<Enter>']],
    ['claude/ask-multi-80x24', [3, 'Login', 1], ['1', '3', '<Down>…', '<Enter>']],
    ['claude/ask-multi-ticked-80x24', [2, 3], ['1', '2', '<Down>…', '<Enter>']],
    ['plain/rm-i-80x24', 'yes', ['y<Enter>']],
    ['plain/read-yn-long-45x30', false, ['no<Enter>']],
    ['plain/read-n1-80x24', false, ['n']],
    ['plain/press-enter-80x24', true, ['<Enter>']],
    ['plain/bash-select-columns-45x30', 11, ['11<Enter>']],
    ['plain/unzip-replace-45x30', 'All', ['A<Enter>']],
    ['plain/git-add-p-45x30', 'q', ['q<Enter>']],
    ['plain/marker-confirm-80x24', true, ['yes<Enter>']],
    ['plain/marker-choice-80x24', 2, ['2<Enter>']],
    ['plain/npm-init-name-45x30', '', ['<Enter>']],
    ['plain/inquirer-input-80x24', 'shop', ['shop', '<Enter>']],
    ['plain/inquirer-select-80x24', 3, [...down(2), '<Enter>']],
    ['plain/clack-confirm-80x24', false, ['n']],
    ['codex/command-approval-80x24', 1, ['1']],
    ['codex/trust-folder-80x24', 1, ['<Enter>']],
    ['gemini/shell-awaiting-input-80x24', true, ['<Tab>', 'y<Enter>']],
    ['opencode/command-approval-moved-80x24', 'Allow once', ['<Left>', '<Enter>']],
    ['opencode/question-multi-80x24', [1, 3], ['1', '3', '<Tab>']],
    ['libraries/whiptail-radio-80x24', 2, ['<Down>', '<Space>', '<Enter>']],
    ['strangers/copilot-bash-80x24', 3, [...down(2), '<Enter>']],
    ['plain/clack-multiselect-80x24', [2], ['<Down>', '<Space>', '<Enter>']],
  ])('%s takes %j as %j', (name, value, keys) => {
    expect(keysOf(plan(recorded(name), value).steps)).toEqual(keys);
  });

  test.each([
    ['claude/permission-bash-80x24', 'No', [...down(3), '<Tab>', '«note»', '<Enter>']],
    ['claude/plan-approval-80x24', 3, ['3', '«note»', '<Enter>']],
    ['claude/ask-multi-80x24', [1, 4], ['1', '<Down>…', '«note»', '<Down>', '<Down>…', '<Enter>']],
  ])('%s takes %j with text as %j', (name, value, keys) => {
    expect(keysOf(plan(recorded(name), value, { text: 'note' }).steps)).toEqual(keys);
  });

  test('a pause is refused by the key that it names', () => {
    const observation = printed('Press ENTER to continue or Ctrl-C to cancel.\n');
    expect(keysOf(plan(observation, false).steps)).toEqual(['<C-c>']);
  });

  test('a string is a label, even if it looks like a number', () => {
    const observation = printed('1) 2\n2) 1\nWorkers: ');
    expect(keysOf(plan(observation, '1').steps)).toEqual(['2<Enter>']);
    expect(keysOf(plan(observation, 1).steps)).toEqual(['1<Enter>']);
  });

  test("a marker in an agent's message is answered as a message", () => {
    const reading = readClaude(['● [INPUT_REQUIRED]', '  TYPE: text', '  PROMPT: Name?', ...composer()]);
    const answer = (value) => planAnswer(reading, { type: 'text', value }, TTY.raw);
    expect(keysOf(answer('Ada').steps)).toEqual(['«Ada»', '<Enter>']);
    expect(() => answer('!ls')).toThrow(refusal('invalid', 'shell'));
    expect(() => answer(' ')).toThrow(refusal('invalid', 'empty'));
  });

  test('the audit gets labels, not keys', () => {
    expect(plan(recorded('claude/ask-multi-80x24'), [1, 4], { text: 'Export' }).said).toBe(
      'Login, Type something else: Export',
    );
  });
});

describe('guards', () => {
  test('free text waits until the other ticks show', () => {
    const [, toField] = plan(recorded('claude/ask-multi-80x24'), [1, 4], { text: 'note' }).steps;
    expect(toField.when(read('claude/ask-multi-80x24'))).toBe(false);
  });

  test('scrolling a multi-select sets its ticks and submits nothing', () => {
    const { steps } = plan(recorded('gemini/ask-multi-80x24'), [1], { scroll: true });
    expect(keysOf(steps)).toEqual(['1', '<Down>…']);
    expect(() => plan(recorded('claude/ask-multi-80x24'), [1], { scroll: true })).toThrow('scroll:');
  });

  test('a note is pasted only into its own field, and Enter waits for it to show', () => {
    const [, , , tab, paste, enter] = plan(recorded('claude/permission-bash-80x24'), 'No', {
      text: 'note',
    }).steps;
    const [dialog, field] = [
      read('claude/permission-bash-80x24'),
      read('claude/permission-bash-amend-80x24'),
    ];
    expect(tab.when(dialog)).toBe(false);
    const others = [dialog, read('claude/ask-free-text-80x24'), read('claude/idle-fresh-80x24')];
    expect([field, ...others].map(paste.when)).toEqual([true, false, false, false]);
    expect(['', 'not', 'note'].map((draft) => enter.when({ ...field, draft }))).toEqual([false, false, true]);
  });

  test('a digit waits while the composer still has the keys', () => {
    const behind = { ...read('claude/permission-behind-draft-80x24'), draft: undefined };
    const [digit] = planAnswer(behind, { type: 'choice', value: 1 }, TTY.raw).steps;
    expect([behind, readClaude(permission())].map(digit.when)).toEqual([false, true]);
  });

  test('in raw mode Enter follows a key only if the program shows the key and waits', () => {
    const at = (output) => printed(output, { tty: TTY.raw });
    const { steps } = plan(at('Go on? [y/N] '), true);
    expect(keysOf(steps)).toEqual(['y', '<Enter>']);
    const screens = ['Go on? [y/N] y', 'Go on? [y/N] y\nErase? [Y/n] '];
    expect(screens.map((output) => steps[1].when(detect(at(output))))).toEqual([true, false]);
  });

  test.each([
    ['claude/permission-behind-draft-80x24', 1],
    ['plain/python-input-half-typed-80x24', 'shop'],
  ])('%s has a draft in the way', (name, value) => {
    expect(() => plan(recorded(name), value)).toThrow(refusal('draft_in_the_way', 'desk'));
  });
});

describe('invalid answers', () => {
  test.each([
    ['claude/permission-bash-80x24', 'no thanks', { type: 'text' }, 'type: this question takes "choice"'],
    ['claude/permission-bash-80x24', 0, {}, 'value: 0 is not offered'],
    ['claude/permission-bash-80x24', 5, {}, 'value: 5 is not offered'],
    ['claude/permission-bash-80x24', 1.5, {}, 'value: 1.5 is not offered'],
    ['claude/permission-bash-80x24', 'yes', {}, 'The options are 1 "Yes"'],
    ['claude/permission-bash-80x24', true, {}, 'value: true is not offered'],
    ['claude/permission-bash-80x24', [1], {}, 'one option, not a list'],
    ['claude/permission-bash-80x24', 2, { text: 'note' }, 'text: only these take text: "Yes", "No"'],
    ['claude/ask-single-80x24', 4, { text: ' ' }, 'text: "Type something else" needs text'],
    ['claude/ask-multi-80x24', [4], { text: 'a\nb' }, 'text: this prompt reads one line'],
    ['claude/ask-free-text-80x24', '', {}, 'needs text'],
    ['plain/rm-i-80x24', 'maybe', {}, 'value: expected true, false'],
    ['plain/rm-i-80x24', true, { text: 'note' }, 'text: a confirm answer'],
    ['plain/press-enter-80x24', false, {}, 'offers only "yes"'],
    ['plain/python-getpass-80x24', 7, {}, 'must be a string'],
    ['plain/python-getpass-80x24', 'a\nb', {}, 'reads one line'],
    ['plain/python-getpass-80x24', 'a\rb', {}, 'control characters'],
    ['plain/python-getpass-80x24', 'a\x03', {}, 'control characters'],
    ['claude/ask-free-text-80x24', '\x1b[201~1', {}, 'control characters'],
    ['plain/inquirer-input-80x24', 'a\tb', {}, 'tab as a key'],
  ])('%s refuses %j with %j', (name, value, rest, words) => {
    expect(() => plan(recorded(name), value, rest)).toThrow(refusal('invalid', words));
  });

  test('a label that two options have', () => {
    expect(() => plan(printed('1) a\n2) a\nPick: '), 'a')).toThrow(refusal('invalid', 'Give its number'));
  });

  test('text that is too long for a line reader, counted in bytes', () => {
    const limit = process.platform === 'darwin' ? 1023 : 4095;
    const [line, editor] = [printed('Name: '), printed('Name: ', { tty: TTY.raw })];
    const remote = printed('Name: ', { tty: TTY.raw, command: 'ssh' });
    const tooLong = refusal('invalid', `at most ${limit} bytes`);
    expect(plan(line, 'a'.repeat(limit)).steps).toHaveLength(1);
    expect(() => plan(line, 'é'.repeat((limit + 1) / 2))).toThrow(tooLong);
    expect(() => plan(remote, 'a'.repeat(limit + 1))).toThrow(tooLong);
    expect(plan(editor, 'a'.repeat(limit + 1)).steps).toHaveLength(1);
  });

  test('several characters for a reader of single keys', () => {
    const observation = printed('Drive letter: ', { tty: TTY.oneKey });
    expect(keysOf(plan(observation, 'c').steps)).toEqual(['c']);
    expect(() => plan(observation, 'cd')).toThrow(refusal('invalid', 'single keys'));
  });
});

test('a draft in line mode is cleared only by the key that the terminal itself takes', () => {
  const [clear] = plan(printed('Continue? [y/N] no'), true, { replace_draft: 'no' }).steps;
  expect(clear.keystrokes).toEqual([{ key: 'C-u' }]);
});
