import type { RelayParts } from '../cli/relay-parts.ts';
import type { ConductorApi } from '../conductor/api.ts';
import { createRouter, type Router } from '../http/router.ts';
import type { Notifications } from '../notify/feature.ts';

interface Chats {
  readonly routes: Router;
  stop(): Promise<void>;
}

export async function startChats(
  _parts: RelayParts,
  _notifications: Notifications,
  _conductor: ConductorApi,
): Promise<Chats> {
  return { routes: createRouter(), async stop() {} };
}
