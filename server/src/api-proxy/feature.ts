import type { RelayParts } from '../cli/relay-parts.ts';
import type { Router } from '../http/router.ts';
import type { UsageApi } from '../usage/api.ts';
import { callRoutes, keyRoutes } from './routes.ts';

interface ApiProxyFeature {
  readonly routes: Router;
  /** They check a key of their own. */
  readonly openRoutes: Router;
  /** Called before the listener is closed. */
  stop(): Promise<void>;
}

/** Called before any agent can be launched. The proxy's code is loaded only if it is configured. */
export async function startApiProxy(parts: RelayParts, usage: UsageApi): Promise<ApiProxyFeature> {
  const isOn = parts.settings.apiProxy.providers.length > 0;
  const proxy = isOn ? (await import('./proxy.ts')).openProxy(parts, usage) : undefined;
  return {
    routes: keyRoutes(proxy, parts.projects),
    openRoutes: callRoutes(proxy),
    async stop() {
      await proxy?.stop();
    },
  };
}
