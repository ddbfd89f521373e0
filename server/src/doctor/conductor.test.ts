import type { ConductorStatus } from '@beckon/shared/protocol/conductor';
import { expect, test } from 'vitest';
import { checkConductor } from './conductor.ts';

test('what holds a running conductor up is a warning, beside those of its settings', () => {
  const status = {
    state: 'idle',
    problem: 'Its tmux server does not answer.',
    warnings: ['No such project.'],
  };
  expect(checkConductor(status as ConductorStatus)).toMatchObject([
    { state: 'warn', message: 'It is held up: Its tmux server does not answer.' },
    { state: 'warn', message: 'No such project.' },
  ]);
});
