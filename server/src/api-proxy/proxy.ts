import { join } from 'node:path';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { ProviderName } from '../config/api-proxy.ts';
import type { UsageApi } from '../usage/api.ts';
import { AuditFile } from './audit-file.ts';
import { Calls } from './calls.ts';
import { Handovers } from './handovers.ts';
import { Keys } from './keys.ts';
import { Spenders } from './spenders.ts';
import { Upstream } from './upstream.ts';

export interface ApiProxy {
  readonly keys: Keys;
  readonly handovers: Handovers;
  /** Only for the providers that are configured. */
  readonly upstreams: ReadonlyMap<ProviderName, Upstream>;
  readonly calls: Calls;
  stop(): Promise<void>;
}

export function openProxy(parts: RelayParts, usage: UsageApi): ApiProxy {
  const { settings, warn } = parts;
  const { providers, audit } = settings.apiProxy;
  const secrets = providers.flatMap(({ key }) => key ?? []);
  for (const secret of secrets) parts.hide(secret);
  for (const { fault } of providers) if (fault) warn(`${fault} The API proxy refuses calls that need it.`);

  const keys = new Keys(parts);
  // A certificate is for the name that devices use, and seldom for loopback.
  const handovers = new Handovers(settings.apiProxy, settings.tls ? parts.appUrl : parts.url, keys);
  parts.launch.useProxy(handovers);
  const upstreams = new Map(providers.map((provider) => [provider.name, new Upstream(provider)]));
  const calls = new Calls({
    keys,
    usage,
    warn,
    spenders: new Spenders(parts),
    audit: new AuditFile(join(settings.home, 'api-audit.jsonl'), { ...audit, secrets, warn }),
    loginHeader: settings.proxyLogin?.header.toLowerCase(),
  });
  return {
    keys,
    handovers,
    upstreams,
    calls,
    async stop() {
      await calls.stop();
      for (const upstream of upstreams.values()) upstream.close();
    },
  };
}
