import type { Device, Scope } from '@beckon/shared/protocol/access';

/** Whoever stands behind a token. */
export interface Caller {
  readonly id: string;
  /** As the audit log shows it. */
  readonly name: string;
  readonly scope: Scope;
  readonly device: Device | null;
}

export const OWNER: Caller = { id: 'owner', name: 'owner', scope: 'write', device: null };
export const COMMAND_LINE: Caller = { id: 'command', name: 'command line', scope: 'write', device: null };

export function callerOf(device: Device): Caller {
  return { id: device.id, name: device.name, scope: device.scope, device };
}
