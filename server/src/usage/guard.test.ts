import { expect, onTestFinished, test, vi } from 'vitest';
import { RelayError } from '../relay-error.ts';
import { Chores } from './chores.ts';
import { Guard, type GuardParts } from './guard.ts';
import { openBook } from './test-support.ts';

/** The race cannot be brought about on a real pane at will, so this one takes a new turn under its first interrupts. */
function guardOfPane({ newTurns }: { newTurns: number }) {
  const { days, notes } = openBook().book;
  const chores = new Chores(expect.fail);
  onTestFinished(() => chores.stop());
  let pane = { uid: 'p', agent: 'claude', status: 'running', turn_id: '0' };
  const tried: string[] = [];
  const interrupt = async (_uid: string, { turn_id }: { turn_id: string }) => {
    tried.push(turn_id);
    const isStale = tried.length <= newTurns;
    pane = isStale ? { ...pane, turn_id: String(tried.length) } : { ...pane, status: 'idle' };
    tell();
    if (isStale) throw new RelayError('stale_turn', 'The turn that was to be stopped has ended.');
  };
  const guard = new Guard({
    ...{ days, notes, chores, interrupts: true },
    core: { panes: { get: () => pane }, replies: { interrupt } },
    tasks: { noteBrake() {} },
    budgets: { spentFor: () => [{}], keyOf: () => 'day' },
  } as unknown as GuardParts);
  const tell = (): void => guard.holdBack(pane as Parameters<Guard['holdBack']>[0]);
  return { tell, tried, status: () => pane.status };
}

test('an interrupt that is refused because the turn changed is tried again, with no further event', async () => {
  const { tell, tried, status } = guardOfPane({ newTurns: 2 });
  tell();
  await vi.waitUntil(() => status() === 'idle', { timeout: 4000 });
  expect(tried).toEqual(['0', '1', '2']);
});
