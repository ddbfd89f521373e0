// A device chooses the address that the relay posts to. It must not reach this machine or the home network.
import { lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { networkInterfaces } from 'node:os';

const NOT_PUBLIC = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '224.0.0.0/3',
  '::/96',
  '64:ff9b:1::/48',
  '2002::/16',
  'fc00::/7',
  'fe80::/9',
  'ff00::/8',
];

export class NotPublic extends Error {}

/** Why the relay will not post there, if so. `trusted` are the origins of `notify.push_origins`. */
export function endpointFault(endpoint: string, trusted: readonly string[]): string | undefined {
  if (!URL.canParse(endpoint)) return 'expected the address of a push service';
  const { origin, protocol, port, username, password, hostname } = new URL(endpoint);
  if (username || password) return 'expected an address without a user or password';
  if (trusted.includes(origin)) return undefined;
  const isNamed = hostname.includes('.') && !hostname.startsWith('[') && !isIP(hostname);
  if (protocol === 'https:' && port === '' && isNamed) return undefined;
  return 'expected https, a public host name and the usual port. List any other service in notify.push_origins';
}

/** A home's IPv6 addresses are public ones, so the networks that this machine is on count as private too. */
export function isPublicAddress(address: string): boolean {
  const attached = Object.values(networkInterfaces()).flatMap((entries = []) => entries);
  const ranges = new BlockList();
  for (const range of [...NOT_PUBLIC, ...attached.flatMap(({ cidr }) => cidr ?? [])]) {
    const [network = '', prefix] = range.split('/');
    ranges.addSubnet(network, Number(prefix), familyOf(network));
  }
  return !ranges.check(address, familyOf(address));
}

/** Checks the very addresses that are connected to, so a name cannot change its meaning after the check. */
export const lookUpPublic: LookupFunction = (hostname, options, done) => {
  lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error) return done(error, '');
    const allowed = found.filter(({ address }) => isPublicAddress(address));
    const [first] = allowed;
    if (!first) return done(new NotPublic(`${hostname} is not on the public internet`), '');
    return options.all ? done(null, allowed) : done(null, first.address, first.family);
  });
};

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4';
}
