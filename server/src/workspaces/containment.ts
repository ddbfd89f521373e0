import type { Container, Network } from './engine.ts';
import { INNER_BRIDGE } from './firewall.ts';

const BRIDGE_NAME = 'com.docker.network.bridge.name';
/** The engine's socket, or a folder that holds it. */
const ENGINE_SOCKET = /(docker|containerd|podman)\.sock$|^\/(var\/?)?(run\/?)?$/;

/** What a container lacks of a workspace's containment, in words. A user's template may have left out any of it. */
export function breachesOf(
  { Config, HostConfig: host, Mounts }: Container,
  networks: readonly Network[],
): string[] {
  const added = (host.CapAdd ?? []).map((name) => name.replace(/^CAP_/i, ''));
  const options = host.SecurityOpt ?? [];
  const open = networks.filter(
    ({ Internal, Options }) => !Internal || !Options?.[BRIDGE_NAME]?.startsWith(INNER_BRIDGE),
  );
  const checks: [isBreached: boolean, words: string][] = [
    [!/^[1-9]\d*(:|$)/.test(Config.User), 'its user is root, or is not given by number'],
    [host.Privileged, 'it is privileged'],
    [!host.CapDrop?.some((name) => /^(CAP_)?ALL$/i.test(name)), 'it does not drop all capabilities'],
    [added.length > 0, `it adds the capabilities ${added.join(', ')}`],
    [!options.some((option) => /^no-new-privileges([:=]true)?$/.test(option)), 'it may gain new privileges'],
    [options.some((option) => /^seccomp[:=]unconfined$/.test(option)), 'its system calls are not filtered'],
    [host.PidMode !== '' || host.IpcMode === 'host', "it shares another's processes or memory"],
    [Mounts.some(({ Source = '' }) => ENGINE_SOCKET.test(Source)), "it has the engine's socket"],
    [networks.length === 0, 'it has no network of its own'],
    [open.length > 0, `it is on a network outside the firewall (${open.map(({ Name }) => Name).join(', ')})`],
    [host.Dns?.join() !== '127.0.0.1', 'it can ask a name server'],
    [host.Sysctls?.['net.ipv6.conf.all.disable_ipv6'] !== '1', 'it has IPv6'],
    [host.Tmpfs?.['/run/secrets'] === undefined, 'its /run/secrets is no tmpfs'],
    [host.Memory <= 0, 'it has no limit on memory'],
    [host.CpuQuota <= 0 && host.NanoCpus <= 0, 'it has no limit on CPU'],
  ];
  return checks.filter(([isBreached]) => isBreached).map(([, words]) => words);
}
