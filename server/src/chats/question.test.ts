import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asksForSecret } from '../detect/text/wording.ts';
import { messageOf } from './cards.ts';
import { objectionTo, questionMessage } from './question.ts';
import { pages } from './words.ts';
import { readAnswer } from './written-answer.ts';

const PANE = { uid: 'u', prompt_id: 'p', name: 'web', summary: '', input_type: 'choice', prompt: 'Go?' };
const PERMISSION = {
  context: 'rm -rf build',
  options: ['Yes', 'Yes, always', 'No'],
  option_details: [{ takes_text: true }, { lasting: true }, { refuses: true, takes_text: true }],
};
const messageFor = (fields) => questionMessage({ ...PANE, ...fields }, { mayAnswer: true });
const labels = (fields) => messageFor(fields).buttons.map(({ label }) => label);
const textOf = ({ parts }) => parts.map(({ text }) => text).join('\n');

test.for([
  ['short options', { options: ['Red', 'Blue'] }, ['Red', 'Blue']],
  ['a lasting grant', PERMISSION, ['1. Yes', '3. No']],
  ['a grant that only its words show', { options: ['Yes, and remember it', 'No'] }, ['2. No']],
  ['a hidden part', { ...PERMISSION, partial: true }, ['3. No']],
  ['a folded question', { ...PERMISSION, reveal: { label: 'Show', keys: ['Tab'] } }, ['3. No']],
  ['a long command', { ...PERMISSION, context: `echo ${'x'.repeat(3000)}; rm -rf ~` }, ['3. No']],
  ['options alike', { options: ['Same', 'Same'] }, ['1. Same', '2. Same']],
  ['a multi-select', { options: ['a', 'b'], multi: true }, []],
  ['a pause', { input_type: 'confirm', pause: { cancel: false } }, ['Continue']],
  ['a cut-off confirmation', { input_type: 'confirm', partial: true }, ['Cancel']],
])('the buttons of %s', ([, fields, expected]) => expect(labels(fields)).toEqual(expected));

test('a long command is cut, says so, and leaves the options their room', () => {
  const text = textOf(messageFor({ ...PERMISSION, context: 'x'.repeat(9000) }));
  expect(text).toMatch(/x…\n1\. Yes\n2\. Yes, always \(lasting: only in Beckon\)\n3\. No\nThis is too long/);
});

test('characters that would hide or reorder a command are shown', () => {
  expect(textOf(messageFor({ context: 'ls \u202e\r\0\ud800' }))).toContain('ls <U+202E><U+D><U+0><U+D800>');
});

test('a key is masked, wherever its text comes from', () => {
  expect(textOf(pages('Task', `Use ghp_${'A1'.repeat(18)}`)[0])).not.toContain('A1A1');
});

const anyText = fc
  .tuple(fc.string({ unit: 'binary' }), fc.nat(300))
  .map(([text, times]) => text.repeat(times));

test('any question fits both services, and can be approved only if all of it is shown', () => {
  const fields = fc.record({
    name: anyText,
    prompt: anyText,
    context: anyText,
    options: fc.array(anyText, { maxLength: 40 }),
  });
  fc.assert(
    fc.property(fields, (pane) => {
      const { asked, parts, hint, buttons } = messageFor(pane);
      for (const outcome of [undefined, 'x'.repeat(500)]) {
        const message = messageOf({ body: { parts }, hint, outcome });
        expect(textOf(message).length + 401).toBeLessThanOrEqual(4096);
        expect(textOf(message)).not.toMatch(/\p{Surrogate}/u);
        for (const { text } of message.parts) expect(text.trim() !== '' && text.length < 3000).toBe(true);
      }
      expect(buttons.length).toBeLessThanOrEqual(asked.isWhole ? 20 : 0);
      if (pane.context.trim().length > 2900) expect(asked.isWhole).toBe(false);
    }),
  );
});

test('long text comes as pages, with nothing lost', () => {
  const text = '😀'.repeat(4000);
  const bodies = pages(undefined, text).map(textOf);
  expect([bodies.length, bodies.join('')]).toEqual([3, text]);
  expect(pages('Title', 'x'.repeat(50_000))).toHaveLength(4);
});

const OWN_WORDS = { options: ['Red', 'Other'], option_details: [{}, { takes_text: true, needs_text: true }] };
const TICKS = { options: ['Red', 'Green', 'Blue'], multi: true };

test.for([
  ['Yes.', PERMISSION, { value: 1 }],
  [' 3 ', PERMISSION, { value: 3 }],
  ['1: and lint too', PERMISSION, { value: 1, text: 'and lint too' }],
  ['Use make clean', PERMISSION, { value: 3, text: 'Use make clean' }],
  ['Purple', OWN_WORDS, { value: 2, text: 'Purple' }],
  ['1, 3', TICKS, { value: [1, 3] }],
  ['red, Blue', TICKS, { value: [1, 3] }],
  ['None', TICKS, { value: [] }],
  ['Y', { input_type: 'confirm' }, { type: 'confirm', value: true }],
  ['/tmp/x.', { input_type: 'text' }, { type: 'text', value: '/tmp/x.' }],
])('the reply "%s" is read', ([text, fields, answer]) => {
  expect(readAnswer(messageFor(fields).asked, text)).toEqual({ type: 'choice', ...answer });
});

test.for([
  ['yes please', PERMISSION],
  ['7', PERMISSION],
  ['Purple', { options: ['Red', 'Blue'] }],
  ['2', { options: ['2', '4'] }],
  ['1, 9', TICKS],
  [',', TICKS],
  ['yes, but not on main', { input_type: 'confirm' }],
])('the reply "%s" is too unclear to type', ([text, fields]) => {
  expect(() => readAnswer(messageFor(fields).asked, text)).toThrow(/reply|two options/i);
});

test('no text answers a question that is not shown whole', () => {
  const { asked } = messageFor({ input_type: 'text', partial: true });
  expect(objectionTo(asked, { type: 'text', value: 'yes' })).toContain('does not show all');
});

test('words of agreement never become a refusal, and "yes" finds the one plain yes', () => {
  const { asked } = messageFor({ ...PERMISSION, options: ['Yes, proceed', 'Yes, always', 'No'] });
  for (const words of ['sure, go ahead', '👍', 'Do it!', 'ok then'])
    expect(() => readAnswer(asked, words), words).toThrow('Press a button');
  expect(readAnswer(asked, 'Yes.')).toEqual({ type: 'choice', value: 1 });
  expect(readAnswer(asked, "yesterday's way")).toMatchObject({ value: 3 });
});

test('a second factor is a secret', () => {
  const prompts = ['Enter the 2FA code', 'OTP:', 'Verification code:', 'Country code:'];
  expect(prompts.map(asksForSecret)).toEqual([true, true, true, false]);
});
