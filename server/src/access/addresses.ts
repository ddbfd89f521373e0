import { isIPv4, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';

/** A host as URLs spell it: lower case, IPv6 in brackets, and without a final dot. */
export function hostnameOf(host: string): string | undefined {
  const url = `http://${isIPv6(host) ? `[${host}]` : host}`;
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : undefined;
}

export function isLoopback(host: string): boolean {
  const name = hostnameOf(host) ?? '';
  return name === 'localhost' || name === '[::1]' || (isIPv4(name) && name.startsWith('127.'));
}

export function isEveryInterface(host: string): boolean {
  return ['0.0.0.0', '[::]'].includes(hostnameOf(host) ?? '');
}

export function interfaceAddresses(): string[] {
  return Object.values(networkInterfaces()).flatMap((list) => list?.map(({ address }) => address) ?? []);
}

/** Where this machine reaches a relay that listens on `host`. */
export function localAddress(host: string, port: number, scheme = 'http'): string {
  return `${scheme}://${isEveryInterface(host) ? '127.0.0.1' : hostnameOf(host)}:${port}/`;
}

/** Where another device has the best chance of reaching it. `certified` are the names in its certificate. */
export function networkAddress(host: string, port: number, certified?: readonly string[]): string {
  const name = certified?.find((one) => isLoopback(one) === isLoopback(host));
  if (certified) return localAddress(name ?? host, port, 'https');
  const candidates = isEveryInterface(host) ? interfaceAddresses() : [];
  return localAddress(candidates.find((address) => isIPv4(address) && !isLoopback(address)) ?? host, port);
}
