import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { test as base } from '../support/test.ts';
import { until, type World } from '../support/world.ts';

// The tests run on the host that lab-host.sh furnished: its loopback, firewall and engine are the lab's own.

const { LAB, DOCKER_HOST, DOCKER_CONFIG, TF_CLI_CONFIG_FILE } = process.env;
if (!LAB) throw new Error('These tests run only under: npm run test:workspaces');

/** Debian with tmux, git, curl, ssh, Squid and Node. Its user is root. */
export const BASE_IMAGE = 'beckon-lab-base';
/** The host's address, as the outside sees it. */
export const HOST = '198.51.100.1';
/** Put before a command, it runs that on the outside's machine: allowed.test and denied.test. */
export const OUTSIDE = ['ip', 'netns', 'exec', 'outside'];
const PROVISIONING_MS = 240_000;

export async function docker(...args: string[]): Promise<string> {
  return (await execa('docker', args)).stdout;
}

/** Every name that the lab's name server was asked for. */
export function namesAsked(): string {
  return readFileSync(join(LAB as string, 'names.log'), 'utf8');
}

/** For config.yaml. Lines that follow it, indented by two, add to the section. */
export const LAB_SETTINGS = `workspaces:
  variables: { base_image: ${BASE_IMAGE}, install: false }
  allowed_domains: [.allowed.test]
`;

/** Gives the world's relay and commands the lab's engine, and empties that as the world closes. */
export function joinLab(world: World): void {
  Object.assign(world.env, { DOCKER_HOST, DOCKER_CONFIG, TF_CLI_CONFIG_FILE });
  world.cleanUps.push(async () => {
    await world.stop();
    const containers = (await docker('ps', '-aq')).split('\n').filter(Boolean);
    if (containers.length > 0) await docker('rm', '-f', ...containers);
    await docker('network', 'prune', '-f');
    await docker('volume', 'prune', '-f');
  });
}

export const test = base.extend<{ inLab: undefined }>({
  inLab: [
    async ({ world }, use) => {
      joinLab(world);
      await use(undefined);
    },
    { auto: true },
  ],
});

/** Waits for a status, and gives the workspace. An error that was not waited for ends the wait. */
export async function untilStatus(world: World, name: string, status: string) {
  const workspace = await until(
    `the workspace ${name} to be ${status}`,
    async () => {
      const { body } = await world.api('GET', `/workspaces/${name}`);
      return [status, 'error'].includes(body.status) && body;
    },
    PROVISIONING_MS,
  );
  if (workspace.status !== status) throw new Error([workspace.problem, ...workspace.progress].join('\n'));
  return workspace;
}

/** Creates a workspace, and waits until it runs. */
export async function provision(world: World, name: string, request: object = {}) {
  const { status, body } = await world.api('POST', '/workspaces', { name, ...request });
  if (status >= 300) throw new Error(JSON.stringify(body));
  const workspace = await untilStatus(world, name, 'running');
  const container: string = workspace.container;
  /** Runs a shell script inside, as the agent. A failure is a result too. */
  const inside = (script: string) =>
    execa('docker', ['exec', container, 'sh', '-c', script], { reject: false, all: true });
  return { workspace, container, inside };
}

/** Has the relay reach the engine over TCP. The engine hears nothing of a cut, as when a network goes down. */
export async function proxyEngine(world: World) {
  const path = (DOCKER_HOST as string).replace('unix://', '');
  const links = new Map<Socket, Socket>();
  const proxy = createServer({ allowHalfOpen: true }, (client) => {
    const engine = connect({ path, allowHalfOpen: true });
    links.set(client, engine);
    for (const end of [client, engine]) end.on('error', () => {});
    client.pipe(engine).pipe(client);
  });
  const mend = () => once(proxy.listen(2375, '127.0.0.1'), 'listening');
  const cut = () => {
    proxy.close();
    for (const client of links.keys()) client.unpipe().destroy();
  };
  world.cleanUps.push(() => {
    cut();
    for (const engine of links.values()) engine.destroy();
  });
  await mend();
  world.env.DOCKER_HOST = 'tcp://127.0.0.1:2375';
  return { cut, mend };
}

/** Starts a real sshd that lets root in with `key`: on the host's loopback, or outside as allowed.test:22. */
export async function startSshd(world: World, { outside = false, port = 22 } = {}) {
  const folder = `sshd-${outside ? 'outside' : 'host'}-${port}`;
  const [key, hostKey] = [join(world.dir, folder, 'key'), join(world.dir, folder, 'host-key')];
  const config = world.write(
    `${folder}/config`,
    `ListenAddress ${outside ? '0.0.0.0' : '127.0.0.1'}:${port}
HostKey ${hostKey}
AuthorizedKeysFile ${key}.pub
PidFile none
StrictModes no
UsePAM no
SetEnv HOME=${world.dir} TMUX_TMPDIR=${world.dir} DOCKER_HOST=${DOCKER_HOST}
`,
  );
  for (const file of [key, hostKey]) await execa('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file]);
  const [program = '', ...args] = [...(outside ? OUTSIDE : []), '/usr/sbin/sshd', '-D', '-e', '-f', config];
  const sshd = execa(program, args, { reject: false });
  world.cleanUps.push(() => sshd.kill());
  let said = '';
  sshd.stderr.on('data', (text) => {
    said += text;
  });
  await until('sshd to listen', () => said.includes('Server listening'));
  /** For ssh on the host. */
  const options = ['-F', '/dev/null', '-i', key, '-p', String(port), '-o', 'BatchMode=yes'];
  options.push(
    '-o',
    'StrictHostKeyChecking=no',
    '-o',
    'UserKnownHostsFile=/dev/null',
    '-o',
    'LogLevel=ERROR',
  );
  return { key, options, stop: () => sshd.kill() };
}
