import { describe, expect, test } from 'vitest';
import { TTY } from '../../test/printed.ts';
import { allRecordings, observe, recording } from '../../test/recordings.ts';
import { BUILT_IN_ADAPTERS } from './agents/built-in.ts';
import { detect, readScreen } from './detect.ts';
import { withoutSpaces } from './text/wrapping.ts';

const recordings = allRecordings();
const read = (name) => detect(observe(recording(name)));

describe.each(recordings)('$name', (recorded) => {
  const {
    status,
    input_type,
    prompt_contains = '',
    options,
    multi = false,
    secret = false,
  } = recorded.expect;
  const isAgent = recorded.agent !== 'plain';

  test(recorded.about, () => {
    const reading = readScreen(observe(recorded), BUILT_IN_ADAPTERS);
    const { question } = reading;
    expect(reading.agent).toBe(isAgent ? recorded.agent : null);
    expect(reading.status === 'waiting_input').toBe(status === 'waiting_input');
    if (isAgent && status !== 'not_waiting') expect(reading.status).toBe(status);
    if (!question) return;
    expect(question).toMatchObject({ ...(input_type && { type: input_type }), multi, secret });
    expect(withoutSpaces(question.context + question.prompt)).toContain(withoutSpaces(prompt_contains));
    if (options) expect(question.options.map(({ label }) => label)).toEqual(options);
  });

  if (isAgent || status !== 'waiting_input') {
    test('asks the same behind ssh', () => {
      const local = observe(recorded);
      const remote = detect({ ...local, command: 'ssh', tty: TTY.raw });
      expect(remote.question?.fingerprint).toBe(detect(local).question?.fingerprint);
    });
  }

  if (status !== 'waiting_input') {
    test('is no question with the adapters switched off', () => {
      expect(readScreen(observe(recorded), []).question).toBeUndefined();
    });
  }

  test('can be read when only its first rows are drawn', () => {
    for (const drawn of recorded.screen.keys()) {
      const screen = recorded.screen.map((row, y) => (y < drawn ? row : ''));
      expect(() => readScreen(observe({ ...recorded, screen }), BUILT_IN_ADAPTERS)).not.toThrow();
    }
  });
});

test('the context is what is being approved', () => {
  expect(read('claude/permission-bash-80x24').question).toMatchObject({
    prompt: 'Do you want to proceed?',
    context: 'Bash command\nCreate the marker file\n\ntouch marker.txt',
    partial: false,
  });
  expect(read('claude/permission-edit-80x24').question.context).toContain('2 -const port = 3000;');
  expect(read('claude/plan-approval-80x24').question.context).toContain('2. Add the /login route');
  expect(read('plain/git-add-p-45x30').question.context).toContain('@@ -1,5 +1,5 @@');
});

test.each([
  ['codex/plan-approval-80x24', '2. Add a test', false],
  ['codex/0.142.0-edit-80x24', '+  return { ok: true };', false],
  ['codex/command-approval-long-80x24', '$ echo "step 1 of', true],
  ['gemini/edit-approval-80x24', '1 + const TAX = 0.2;', false],
  ['gemini/shell-approval-long-80x24', 'echo "step 40 of', true],
  ['opencode/1.17.0-edit-160x45', '3 + }', false],
  ['opencode/command-approval-long-80x24', '$ echo "step 1 of', true],
])('%s shows %j, and is partial: %s', (name, text, partial) => {
  expect(read(name).question).toMatchObject({ context: expect.stringContaining(text), partial });
});

test.each([
  ['codex/0.142.0-quota-40x30', { status: 'error', usageLimit: expect.stringContaining('again at 5:02 PM') }],
  ['claude/ask-tabs-first-45x30', { question: { step: 'Database, 1 of 3' } }],
  ['codex/question-1-of-2-80x24', { question: { step: '1 of 2' } }],
  ['codex/question-80x24', { question: { step: undefined } }],
  ['gemini/ask-two-first-80x24', { question: { step: 'Database, 1 of 2' } }],
  ['opencode/question-own-answer-80x24', { question: { step: 'Rollout, 2 of 2' } }],
  ['codex/api-retry-80x24', { detail: 'thinking', summary: 'Reconnecting... 3/5' }],
  ['codex/async-question-collapsed-80x24', { detail: 'possibly_waiting', reveal: { keys: ['S-Left'] } }],
  ['gemini/working-shell-80x24', { detail: 'tool', model: 'gemini-2.5-pro' }],
  ['gemini/trap-quiet-shell-80x24', { detail: 'possibly_waiting' }],
  ['gemini/shell-awaiting-input-focused-80x24', { composer: undefined }],
  ['gemini/ask-choice-80x24', { reveal: { keys: ['Down', 'Down', 'Down'] } }],
  ['opencode/idle-after-approval-80x24', { summary: 'Finished with that step.', permissionMode: 'Build' }],
  ['opencode/command-approval-moved-80x24', { question: { entry: { focus: 1, horizontal: true } } }],
])('%s reads as %j', (name, expected) => expect(read(name)).toMatchObject(expected));

test.each([
  'permission-bash-tall-80x24',
  'fullscreen-permission-edit-tall-80x24',
  'ask-options-cut-off-45x12',
])('%s is partial', (name) => expect(read(`claude/${name}`).question.partial).toBe(true));

test('options say whether they refuse, last or take text', () => {
  expect(read('claude/permission-bash-80x24').question.options).toMatchObject([
    { takes_text: true },
    { lasting: true },
    { lasting: true, description: 'auto mode handles these prompts for you' },
    { refuses: true, takes_text: true },
  ]);
});

test.each([
  ['ask-single-80x24', 'ask-cursor-moved-80x24', true],
  ['ask-multi-80x24', 'ask-multi-ticked-80x24', true],
  ['permission-bash-80x24', 'permission-behind-draft-80x24', true],
  ['permission-parallel-80x24', 'permission-second-in-a-row-80x24', false],
  ['permission-bash-80x24', 'permission-bash-amend-80x24', false],
])('%s and %s are one question: %s', (one, other, same) => {
  const [first, second] = [one, other].map((name) => read(`claude/${name}`).question.fingerprint);
  expect(first === second).toBe(same);
});

test.each([
  ['claude/idle-draft-80x24', '1. Yes, and then please also'],
  ['claude/permission-behind-draft-80x24', 'and also'],
  ['claude/idle-fresh-80x24', undefined],
  ['gemini/0.72.0-draft-80x24', 'half a thought\nand a second line'],
  ['gemini/idle-fresh-80x24', undefined],
  ['codex/0.142.0-fresh-80x24', undefined],
  ['opencode/idle-fresh-80x24', undefined],
  ['opencode/idle-draft-80x24', 'now also update the'],
  ['plain/python-input-half-typed-80x24', 'my-sh'],
  ['plain/clack-text-80x24', undefined],
])('the draft in %s is %s', (name, draft) => expect(read(name).draft).toBe(draft));
