import { expect, test } from 'vitest';
import { abandon, add, approve, MAX_WAITING, refusedAt, settle } from './changes.ts';
import { composeAnswer, composeKeys, composeMessage } from './compose.ts';
import { DEFAULT_SETTINGS, holdOf, isBehindAnother, stalenessOf } from './rules.ts';

const HOUR = 3_600_000;
const PANE = { uid: 'u', turn_id: 't1', summary: 'Done.', prompt_id: 'p1', prompt: 'Go on?', status: 'idle' };
const REVIEW = { ...DEFAULT_SETTINGS, review: true };
const TYPED = { fate: { state: 'confirmed' } };

const queued = ({ entry }) => ({ ...entry, fate: { state: 'queued' } });
const message = (text, options = {}, pane = PANE) => queued(composeMessage(pane, 'web', text, options));
const answer = () => queued(composeAnswer(PANE, 'web', { type: 'confirm', value: true }));

function outbox(...added) {
  const entries = new Map();
  for (const entry of added) add(entries, entry);
  return entries;
}

test('a secret and keys leave nothing that could be sent later', () => {
  const secret = composeAnswer({ ...PANE, secret: true }, 'web', { type: 'text', value: 'hunter2' });
  const keys = composeKeys(PANE, 'web', { screen_id: 's', text: 'hunter2' });
  for (const { entry } of [secret, keys])
    expect([entry.terms, JSON.stringify(entry).includes('hunter2')]).toEqual([undefined, false]);
});

test('a pane that is out of reach is not said to ask something else', () => {
  const replacedAt = (status) =>
    refusedAt(answer(), 'No.', { ...PANE, prompt_id: undefined, status }).replacedBy;
  expect([replacedAt('idle'), replacedAt('detached')]).toEqual([null, undefined]);
});

test('an old entry is held, and so is one from a clock that was set back, until the person says so', () => {
  const entry = answer();
  const at = (ms) => holdOf(entry, DEFAULT_SETTINGS, entry.writtenAt + ms) !== undefined;
  expect([at(HOUR - 1), at(HOUR + 1), at(-HOUR)]).toEqual([false, true, true]);

  const entries = outbox({ ...entry, writtenAt: 0 });
  approve(entries, entry.id);
  expect(holdOf(entries.get(entry.id), REVIEW, Date.now())).toBeUndefined();
  expect(holdOf(entries.get(entry.id), REVIEW, Date.now() + 2 * HOUR)).toMatch(/too old/);
});

test('review holds whatever did not go at once', () => {
  const entry = answer();
  expect(holdOf(entry, REVIEW, entry.writtenAt)).toBeUndefined();
  expect(holdOf({ ...entry, terms: { waited: true } }, REVIEW, entry.writtenAt)).toMatch(/review/);
  expect(holdOf(entry, REVIEW, entry.writtenAt + 60_000)).toMatch(/review/);
});

test('messages keep their order, but hold up no answer, and one that waits for the agent no urgent one', () => {
  const later = { whenFree: true };
  const all = [
    ...outbox(message('a', later), answer(), message('b'), message('c'), message('d', later)).values(),
  ];
  expect(all.map((entry) => isBehindAnother(entry, all))).toEqual([false, false, false, true, true]);
});

test('a message sent live passes a held one, and one that was queued does not', () => {
  const held = { ...message('old'), fate: { state: 'held' } };
  const behind = (terms) => {
    const all = [...outbox(held, { ...message('new'), terms }).values()];
    return isBehindAnother(all[1], all);
  };
  expect([behind({}), behind({ waited: true })]).toEqual([false, true]);
});

test('a message may follow the one typed before it, but not one written for a later turn', () => {
  const [old, first, second, tried] = [
    message('old', {}, { ...PANE, turn_id: 't0' }),
    message('1'),
    message('2'),
    message('3'),
  ];
  const entries = outbox(old, first, second, { ...tried, tried: true });
  settle(entries, first.id, TYPED);
  const after = ({ id }) => entries.get(id).reply.request.after_reply;
  expect([old, second, tried].map(after)).toEqual([undefined, first.id, undefined]);
  const next = { ...PANE, turn_id: 't2' };
  expect([old, second].map(({ id }) => stalenessOf(entries.get(id), next))).toEqual([
    'stale_turn',
    undefined,
  ]);
});

test('a pane that is out of reach may come back with its question', () => {
  const gone = { ...PANE, prompt_id: undefined };
  expect([gone, { ...gone, status: 'detached' }].map((pane) => stalenessOf(answer(), pane))).toEqual([
    'not_waiting',
    undefined,
  ]);
});

test('the first outcome stands, and only an effect may follow it', () => {
  const entry = answer();
  const entries = outbox(entry);
  const states = ['delivered', 'refused', 'confirmed', 'delivered'].map((state) => {
    settle(entries, entry.id, { fate: { state } });
    return entries.get(entry.id).fate.state;
  });
  expect(states).toEqual(['delivered', 'delivered', 'confirmed', 'confirmed']);
});

test('a full outbox refuses the new reply and drops no old one', () => {
  const all = [...outbox(...Array.from({ length: MAX_WAITING + 1 }, (_, n) => message(`m${n}`))).values()];
  expect(all.filter(({ fate }) => fate.state === 'queued')).toHaveLength(MAX_WAITING);
  expect(all.at(-1)).toMatchObject({
    text: `m${MAX_WAITING}`,
    fate: { state: 'refused', reason: expect.stringContaining('full') },
  });
});

test('a revoked device never calls "not sent" what may have arrived', () => {
  const entries = outbox(answer(), { ...message('mine'), tried: true });
  abandon(entries);
  expect([...entries.values()].map(({ fate }) => fate.state)).toEqual(['refused', 'unknown']);
  expect(JSON.stringify([...entries.values()])).not.toMatch(/Go on|Done/);
});
