import { expect, test } from 'vitest';
import { readContact } from '../../config/notify.ts';
import { endpointFault, isPublicAddress, lookUpPublic, NotPublic } from './endpoint.ts';
import { contentOf, MAX_PAYLOAD_BYTES, payloadOf } from './message.ts';

const APPROVAL = {
  uid: 'u1',
  name: 'web-app',
  status: 'waiting_input',
  prompt_id: 'p1',
  input_type: 'choice',
  prompt: 'Do you want to proceed?',
  context: 'npm test',
  options: ['Yes', 'Yes, always', 'No'],
  option_details: [{}, { lasting: true }, { refuses: true }],
};
const OWNER = { hidesText: false, mayAnswer: true };
const contentFor = (change, audience = OWNER) =>
  contentOf({ kind: 'question', panes: [{ ...APPROVAL, ...change }], isReminder: false }, audience);
const buttonsFor = (...args) =>
  contentFor(...args).answers?.buttons.map(({ label, value }) => [label, value]);

test('a button sends the option that it names, and none is a lasting grant', () => {
  expect(contentFor({}).body).toBe('Do you want to proceed?\nnpm test\nTap for more options.');
  expect(buttonsFor({})).toEqual([
    ['Yes', 1],
    ['No', 3],
  ]);
  const options = ['Yes, proceed', 'Yes, always', 'No, and tell Codex what to do differently'];
  expect(buttonsFor({ options })).toEqual([['Yes, proceed', 1]]);
  const pause = { input_type: 'confirm', options: undefined, pause: { cancel: false } };
  expect(buttonsFor(pause)).toEqual([['Continue', true]]);
});

test.for([
  ['a cut-off card', { partial: true }],
  ['a secret', { secret: true }],
  ['a multi-select', { multi: true }],
  ['a text question', { input_type: 'text', options: undefined }],
  ['a question that has had an answer', { answered: {} }],
  ['a command of many lines', { context: 'a\nb\nc\nrm -rf ~' }],
  ['a long command', { context: `echo ${'x'.repeat(130)}` }],
  ['wide characters', { context: '漢'.repeat(70) }],
  ['three real choices', { option_details: [{}, {}, {}] }],
  ['a label that would be cut', { options: ['Yes, and also push to main', 'Always', 'No'] }],
  ['a long description', { option_details: [{ description: 'word '.repeat(30) }, { lasting: true }, {}] }],
])('%s gets no buttons', ([, change]) => {
  expect(buttonsFor(change)).toBeUndefined();
});

test('a read-only device gets no buttons, and a lock screen no word of the pane', () => {
  expect(buttonsFor({}, { ...OWNER, mayAnswer: false })).toBeUndefined();
  expect(JSON.stringify(contentFor({}, { ...OWNER, hidesText: true }))).not.toMatch(
    /web-app|proceed|npm|Yes/,
  );
});

test('characters that would reorder a command are shown', () => {
  expect(contentFor({ context: 'ls \u202efr- mr' }).body).toContain('<U+202E>');
});

test('a finished turn ends with the end of the last words', () => {
  const notice = { kind: 'turn', panes: [APPROVAL], isReminder: false };
  expect(contentOf(notice, OWNER, `${'I did a lot. '.repeat(90)}Shall I push?`).body).toMatch(
    /^….*I push\?$/,
  );
});

test('a payload fits, whatever the pane holds and however many are open', () => {
  const crowd = Array.from({ length: 400 }, (_, index) => ({ ...APPROVAL, prompt_id: `prompt-${index}` }));
  const changes = [
    { name: '\u0001'.repeat(100), prompt: '\u0001'.repeat(9000) },
    { context: '😀'.repeat(9000) },
    { options: ['Yes', '😀'.repeat(2000), 'No'] },
  ];
  for (const change of changes) {
    const payload = payloadOf(contentFor(change), crowd);
    expect(Buffer.byteLength(payload)).toBeLessThanOrEqual(MAX_PAYLOAD_BYTES);
    expect(JSON.parse(payload)).toMatchObject({ count: 400, prompt_id: 'p1' });
  }
});

test('an endpoint is https under a name, unless the settings list its origin', () => {
  expect(endpointFault('https://push.example.net/abc', [])).toBeUndefined();
  expect(endpointFault('http://127.0.0.1:9/abc', ['http://127.0.0.1:9'])).toBeUndefined();
  const refused = [
    'http://a.example/',
    'https://a.example:22/',
    'https://u@a.example/',
    'https://router/',
    'x',
  ];
  for (const endpoint of [...refused, 'https://2130706433/', 'https://[::1]/', 'http://127.0.0.1:10/']) {
    expect(endpointFault(endpoint, ['http://127.0.0.1:9']), endpoint).toMatch(/^expected/);
  }
});

test('only public addresses are connected to', async () => {
  const home = ['127.0.0.1', '10.1.2.3', '192.168.1.1', '100.100.1.1', '169.254.0.9', '0.0.0.0'];
  expect([...home, '::1', '::', 'fd7a::1', 'fe80::1', '::ffff:10.0.0.1'].filter(isPublicAddress)).toEqual([]);
  expect(['203.0.113.9', '2001:db8:77::1'].filter(isPublicAddress)).toHaveLength(2);
  expect(await new Promise((done) => lookUpPublic('localhost', {}, done))).toBeInstanceOf(NotPublic);
});

test('a contact that Apple would refuse is not taken', () => {
  expect(readContact('ada@example.org')).toBe('mailto:ada@example.org');
  const local = [
    'mailto:me@localhost',
    'https://nuc.local',
    'me@x.invalid',
    'https://10.0.0.2',
    'http://a.org',
  ];
  expect(local.filter(readContact)).toEqual([]);
});
