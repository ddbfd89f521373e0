import { expect, test } from 'vitest';
import { messageOf, Refused } from './errors.ts';

test.each([
  ['value: this field needs text.', 'This field needs text.'],
  ['keys.0: too long. reply_id, extra: no such field.', 'Too long. No such field.'],
  ['This pane cannot be reached: no server.', 'This pane cannot be reached: no server.'],
])('a refusal names no field of the request: %s', (message, shown) => {
  expect(messageOf(new Refused({ error: { code: 'invalid', message } }))).toBe(shown);
});
