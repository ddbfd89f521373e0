import type { MiddlewareHandler } from 'hono';
import type { Settings } from '../config/settings.ts';
import { RelayError } from '../relay-error.ts';
import { hostnameOf, interfaceAddresses, isEveryInterface, isLoopback } from './addresses.ts';

/** No web page can send these. An extension still needs a token. */
const EXTENSION_ORIGIN = /^(chrome|moz|safari-web)-extension:\/\//;

type Site = Pick<Settings, 'host' | 'publicUrl' | 'allowedHosts'>;

/** Keeps other web sites out: the Host check stops DNS rebinding, the Origin check their own requests. */
export function siteGuard(site: Site): MiddlewareHandler {
  const publicUrl = site.publicUrl === undefined ? undefined : new URL(site.publicUrl);
  const configured = [site.host, ...site.allowedHosts, ...(publicUrl ? [publicUrl.host] : [])].map(
    hostnameOf,
  );

  function isKnownHost(host: string): boolean {
    const name = hostnameOf(host);
    if (name === undefined) return false;
    if (isLoopback(name) || configured.includes(name)) return true;
    return isEveryInterface(site.host) && interfaceAddresses().map(hostnameOf).includes(name);
  }

  function isKnownOrigin(origin: string, host: string): boolean {
    return EXTENSION_ORIGIN.test(origin) || origin === publicUrl?.origin || isOriginOf(host, origin);
  }

  return async function siteGuard(c, next) {
    const host = c.req.header('host') ?? '';
    if (!isKnownHost(host)) {
      const cure = 'If it is yours, set public_url or add it to allowed_hosts in config.yaml.';
      throw new RelayError('forbidden_host', `The relay does not answer to the host "${host}". ${cure}`);
    }
    const origin = c.req.header('origin');
    if (origin !== undefined && !isKnownOrigin(origin, host)) {
      const cure = "If that is Beckon's own address, set it as public_url in config.yaml.";
      throw new RelayError('forbidden_origin', `Pages from "${origin}" may not use the relay. ${cure}`);
    }
    await next();
  };
}

/** The port counts: an agent's dev server on the same machine is another site. */
function isOriginOf(host: string, origin: string): boolean {
  return ['http', 'https'].some((scheme) => new URL(`${scheme}://${host}`).origin === origin);
}
