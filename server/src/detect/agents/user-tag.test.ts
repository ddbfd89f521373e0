import { expect, test } from 'vitest';
import { observe, recording } from '../../../test/recordings.ts';
import { detect } from '../detect.ts';

test("OpenCode's QUEUED is no part of the message, or its going would look like a new turn", () => {
  expect(detect(observe(recording('opencode/1.3.2-error-80x24'))).lastMessage).toBe('do:fatal');
});
