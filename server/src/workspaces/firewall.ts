// The rules go by the start of a bridge's name, so that one set covers every workspace, also those made later.

export const INNER_BRIDGE = 'bkn-in-';
export const OUTER_BRIDGE = 'bkn-out-';
export const APPLY_COMMAND = 'beckon workspace firewall --apply';

const AGENTS = `-i ${INNER_BRIDGE}+`;
const PROXY = `-i ${OUTER_BRIDGE}+`;
/** Not the replies in a connection that the other end opened. */
const OPENING = '-m conntrack --ctdir ORIGINAL';
/** Hardly another firewall refuses in this way, so the probe knows these rules by it. */
const REFUSE = '-j REJECT --reject-with icmp-proto-unreachable';

/** Each one only refuses, so their order does not matter and they open nothing that the host had closed. */
const RULES = [
  // The agents reach nothing on the host,
  ['INPUT', `${AGENTS} ${OPENING}`],
  // nothing beyond their own network,
  ['DOCKER-USER', `${AGENTS} ! -o ${INNER_BRIDGE}+`],
  // and within it only the proxy's port.
  ['DOCKER-USER', `${AGENTS} ! -p tcp`],
  ['DOCKER-USER', `${AGENTS} -p tcp ! --dport 3128 ${OPENING}`],
  // Whatever an allowed name leads to, the proxy reaches nothing on the host but its name server,
  ['INPUT', `${PROXY} -p tcp ! --dport 53 ${OPENING}`],
  // no port that a container has published there,
  ['DOCKER-USER', `${PROXY} -p tcp -m conntrack --ctstate DNAT --ctdir ORIGINAL`],
  // and no link-local address.
  ['DOCKER-USER', `${PROXY} -d 169.254.0.0/16 -p tcp`],
] as const;

function commands(action: string): string[] {
  return RULES.map(([chain, match]) => `iptables -w ${action} ${chain} ${match} ${REFUSE}`);
}

export function firewallRules(): string[] {
  return commands('-I');
}

/** It can be run again and again, also before the engine has made its chain. */
export function applyScript(): string {
  const checks = commands('-C');
  const additions = firewallRules().map((rule, index) => `${checks[index]} 2>/dev/null ||\n  ${rule}`);
  return script(['iptables -w -N DOCKER-USER 2>/dev/null || true', ...additions]);
}

export function removeScript(): string {
  const checks = commands('-C');
  return script(
    commands('-D').map((rule, index) => `while ${checks[index]} 2>/dev/null; do\n  ${rule}\ndone`),
  );
}

function script(lines: readonly string[]): string {
  return ['#!/bin/sh', 'set -e', 'PATH="$PATH:/usr/sbin:/sbin"', ...lines, ''].join('\n');
}
