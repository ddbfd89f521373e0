import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { FaultRun } from './run.ts';

test('every answer reaches its own question once, or is refused, whatever fails', async ({ world }) => {
  const { breaches, fates, faults } = await new FaultRun(world, { seed: 1, count: 200, panes: 15 }).run();
  expect(Object.entries(breaches).filter(([, cases]) => cases.length > 0)).toEqual([]);
  expect(fates['answered by a device']).toBeGreaterThan(100);
  expect(fates['answered at the keyboard']).toBeGreaterThan(0);
  for (const fault of ['relay killed', 'tmux restarted', 'link cut', 'response dropped', 'answer sent late'])
    expect(faults[fault], fault).toBeGreaterThan(0);
}, 600_000);
