import { existsSync } from 'node:fs';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { ConductorApi } from '../conductor/api.ts';
import type { Router } from '../http/router.ts';
import type { Notifications } from '../notify/feature.ts';
import type { Chats } from './chats.ts';
import { chatRoutes } from './routes.ts';
import { setUpsPath } from './set-ups.ts';

/** The chats' code is loaded once there is a token, or Settings brings one. */
export async function startChats(
  parts: RelayParts,
  notifications: Notifications,
  conductor: ConductorApi,
): Promise<{ routes: Router; stop(): Promise<void> }> {
  const { home, chats: settings } = parts.settings;
  let loading: Promise<Chats> | undefined;
  function load(): Promise<Chats> {
    loading ??= import('./chats.ts').then(({ openChats }) =>
      openChats({ ...parts, notifications, conductor }),
    );
    return loading;
  }
  if (settings.telegram.tokens || settings.slack.tokens || existsSync(setUpsPath(home))) await load();
  return {
    routes: chatRoutes({ load, loaded: async () => loading }),
    stop: async () => (await loading)?.stop(),
  };
}
