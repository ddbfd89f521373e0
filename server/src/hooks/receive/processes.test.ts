import { expect, test } from 'vitest';
import { processInfo } from './processes.ts';

test('a process names its parent, and one that is gone nothing', async () => {
  expect(await processInfo(process.pid)).toMatchObject({ parent: process.ppid });
  expect(await processInfo(2 ** 22 + 1)).toBeUndefined();
});
