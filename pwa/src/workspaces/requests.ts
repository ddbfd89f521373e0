import type {
  Firewall,
  NewLimits,
  NewWorkspace,
  Unpushed,
  Workspace,
  WorkspaceSetup,
} from '@beckon/shared/protocol/workspaces';
import { access } from '../data/index.ts';

/** Docker and git may be slow to answer. */
const PATIENCE_MS = 120_000;

function call<Result>(method: string, name: string, rest = '', body?: object): Promise<Result> {
  return access.client.call(method, `workspaces/${encodeURIComponent(name)}${rest}`, body, PATIENCE_MS);
}

export const requests = {
  list: () => access.client.call<Workspace[]>('GET', 'workspaces'),
  setup: () => access.client.call<WorkspaceSetup>('GET', 'workspace-setup', undefined, PATIENCE_MS),
  create: (request: NewWorkspace) =>
    access.client.call<Workspace>('POST', 'workspaces', request, PATIENCE_MS),
  start: (name: string, limits: NewLimits = {}) => call('POST', name, '/start', limits),
  stop: (name: string) => call('POST', name, '/stop'),
  unpushed: (name: string) => call<Unpushed>('GET', name, '/unpushed'),
  firewall: (name: string) => call<Firewall>('GET', name, '/firewall'),
  destroy: (name: string, discard: boolean) =>
    call('DELETE', name, `?confirm=${encodeURIComponent(name)}${discard ? '&discard=true' : ''}`),
};
