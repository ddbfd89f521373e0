import { attempt } from './project.js';

/** What to put before a command so that loopback is its only network. Undefined where the system does not allow it. */
export function withoutNetwork() {
  const user = process.getuid() === 0 ? [] : ['--map-root-user'];
  const prefix = ['--net', ...user, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  return process.platform === 'linux' && attempt('unshare', [...prefix, 'true'])
    ? ['unshare', ...prefix]
    : undefined;
}
