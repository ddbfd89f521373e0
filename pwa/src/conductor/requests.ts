import { withQuery } from '@beckon/shared/client/relay-client';
import type { ConductorEntry, ConductorFiles, ConductorStatus } from '@beckon/shared/protocol/conductor';
import { access } from '../data/index.ts';

const LAUNCH_TIMEOUT_MS = 45_000;

/** None of these is queued. */
export const conductorRequests = {
  status: (): Promise<ConductorStatus> => access.client.call('GET', 'conductor/status'),
  log: (query: { before?: number; limit: number; kind?: string }): Promise<ConductorEntry[]> =>
    access.client.call('GET', withQuery('conductor/log', query)),
  files: (): Promise<ConductorFiles> => access.client.call('GET', 'conductor/files'),
  setPolicy: (policy: string, was: string): Promise<ConductorFiles> =>
    access.client.call('PUT', 'conductor/policy', { policy, was }),
  start: (fresh: boolean): Promise<ConductorStatus> =>
    access.client.call('POST', 'conductor/start', { fresh }, LAUNCH_TIMEOUT_MS),
  stop: (): Promise<ConductorStatus> => access.client.call('POST', 'conductor/stop', {}, LAUNCH_TIMEOUT_MS),
  check: (): Promise<{ changed: boolean }> => access.client.call('POST', 'conductor/check'),
};
