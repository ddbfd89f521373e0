import type { RelayParts } from '../cli/relay-parts.ts';
import { createRouter, type Router } from '../http/router.ts';
import type { UsageApi } from '../usage/api.ts';

interface ApiProxy {
  readonly routes: Router;
  /** They check a key of their own. */
  readonly openRoutes: Router;
  /** Called before the listener is closed. */
  stop(): Promise<void>;
}

/** Called before any agent can be launched. */
export async function startApiProxy(_parts: RelayParts, _usage: UsageApi): Promise<ApiProxy> {
  return { routes: createRouter(), openRoutes: createRouter(), async stop() {} };
}
