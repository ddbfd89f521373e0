import { expect, test } from 'vitest';
import { messageIntent } from './message.ts';

const composer = { rows: { top: 0, bottom: 2 } };

test.each([
  ['typed', 'idle', true],
  ['typed', 'running', false],
  ['working', 'idle', false],
  ['shown', 'idle', false],
])('after a message that is %s, with the agent %s, the next one waits: %s', (stage, status, waits) => {
  const activity = { turnId: 't1', starters: [{ replyId: 'one', typedAt: Date.now(), stage }] };
  const intent = messageIntent({ text: 'And then', turn_id: 't1', after_reply: 'one' }, () => undefined);
  const { notBefore = 0 } = intent.plan({ reading: { agent: 'opencode', status, composer }, activity });
  expect(notBefore > Date.now()).toBe(waits);
});
