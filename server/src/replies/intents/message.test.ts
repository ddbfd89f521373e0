import { expect, test } from 'vitest';
import { messageIntent } from './message.ts';

const composer = { rows: { top: 0, bottom: 2 } };

function planAfter(earlier, shown) {
  const activity = { turnId: 't1', starters: [{ replyId: 'one', typedAt: Date.now(), ...earlier }] };
  const intent = messageIntent({ text: 'And then', turn_id: 't1', after_reply: 'one' }, () => undefined);
  return intent.plan({ reading: { agent: 'opencode', composer, ...shown }, activity });
}

test.each([
  ['typed', { status: 'idle' }, true],
  ['working', { status: 'running', composer: undefined }, true],
  ['typed', { status: 'running' }, false],
  ['shown', { status: 'idle' }, false],
])('after a message that is %s, with %j, the next one waits: %s', (stage, shown, waits) => {
  const { notBefore = 0, steps } = planAfter({ stage }, shown);
  expect([notBefore > Date.now(), steps.length === 0]).toEqual([waits, waits]);
});

test('a composer that stays away is not waited for', () => {
  const late = { stage: 'working', typedAt: Date.now() - 10_000 };
  expect(() => planAfter(late, { status: 'running', composer: undefined })).toThrow("no agent's composer");
});
