import type { DeskTarget, Opened, OpenRequest } from '../protocol/desk.ts';
import { isLoopback } from './addresses.ts';
import { panePath, type RelayClient } from './relay-client.ts';

export const DESK_LABELS: Record<DeskTarget, string> = { terminal: 'Open terminal', editor: 'Open editor' };
export const DESK_TARGETS: readonly DeskTarget[] = ['terminal', 'editor'];

/** A notification has two buttons. These go where its answers leave room. */
export function deskButtonsBeside(answers: number): readonly DeskTarget[] {
  return DESK_TARGETS.slice(0, Math.max(0, 2 - answers));
}

/** Behind a proxy every request comes from loopback, so the client's own address tells the relay where it is. */
export function openAtDesk(client: RelayClient, uid: string, target: DeskTarget): Promise<Opened> {
  const request: OpenRequest = isLoopback(client.base) ? {} : { host: new URL(client.base).hostname };
  return client.call('POST', `${panePath(uid)}/open-${target}`, request);
}
