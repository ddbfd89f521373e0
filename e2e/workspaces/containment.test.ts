import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { consult } from '../support/doctor.ts';
import { ROOT, until, World } from '../support/world.ts';
import { docker, HOST, joinLab, LAB_SETTINGS, namesAsked, provision, startSshd, untilStatus } from './lab.ts';

const SECRET = 'first line of the key\nwörd-7f3a9c\n';
const world = new World();
const hostServers = [createServer(greet), createServer(greet)];
let one: Awaited<ReturnType<typeof provision>>;
let two: typeof one;
let hostPort: number;

function greet(socket) {
  socket.on('error', () => {}).once('data', () => socket.end('HTTP/1.0 200 OK\r\n\r\nreached the host'));
}

const firewall = (...flags) => world.beckon(['workspace', 'firewall', ...flags]);
const ownRules = async () =>
  (await execa('iptables', ['-S'])).stdout.split('\n').filter((rule) => /bkn-\w+-\+/.test(rule));
const stateOf = async (name) => (await world.api('GET', `/workspaces/${name}/firewall`)).body.state;
const viaProxy = async (words) => (await one.inside(`curl -sSk --fail -m 30 ${words}`)).all;
const directly = (words) => viaProxy(`--noproxy '*' ${words}`);
const addressOf = async ({ inside }, host) => (await inside(`getent hosts ${host}`)).stdout.split(' ')[0];
const gatewayOf = async (workspace) => (await addressOf(workspace, 'proxy')).replace(/\d+$/, '1');

beforeAll(async () => {
  joinLab(world);
  world.write('state/deploy-key', SECRET, 0o600);
  const more = `  only_for:
    one: { secret_files: { deploy_key: deploy-key } }
    two: { allowed_domains: [denied.test, www.allowed.test] }
`;
  world.write('state/config.yaml', LAB_SETTINGS + more);
  await Promise.all(
    hostServers.map((server, index) => once(server.listen(index * 80, '0.0.0.0'), 'listening')),
  );
  hostPort = (hostServers[0].address() as AddressInfo).port;
  await world.start();
  [one, two] = await Promise.all([provision(world, 'one', { processes: 100 }), provision(world, 'two')]);
  const serve = "require('http').createServer((_, to) => to.end('reached two')).listen(8000)";
  await docker('exec', '-d', two.container, 'node', '-e', serve);
  await until('its server', async () => (await two.inside('curl -s localhost:8000')).stdout);
});

afterAll(async () => {
  for (const server of hostServers) server.close();
  await firewall('--remove', '--yes');
  await world.close();
});

describe('the firewall', () => {
  test('without its rules the host is in reach, and the workspace and the doctor say so', async () => {
    expect(await directly(`${await gatewayOf(one)}:${hostPort}`)).toBe('reached the host');
    expect(one.workspace.firewall).toBe('missing');
    const findings = (await consult(world)).of('workspaces');
    expect(findings).toMatch(/^fail: The firewall's rules are missing.* one .*firewall --apply/m);
    expect(findings).toMatch(/^ok: OpenTofu \d/m);
  });

  test('is shown, and applied only after a yes', async () => {
    const { rules } = (await world.api('GET', '/workspaces/one/firewall')).body;
    for (const flags of [[], ['--apply']]) {
      const { stdout } = await firewall(...flags);
      for (const rule of rules) expect(stdout).toContain(rule);
    }
    expect(await ownRules()).toEqual([]);

    const { stdout } = await world.beckon(['workspace', 'firewall', '--apply'], { input: 'y\n' });
    expect(stdout).toContain('Tried from inside two: applied.');
    expect((await firewall('--apply', '--yes')).exitCode).toBe(0);
    expect(await ownRules()).toHaveLength(rules.length);
    expect((await world.api('GET', '/workspaces/one')).body.firewall).toBe('applied');
    expect((await consult(world)).of('workspaces')).toContain(
      'ok: The workspace one runs behind its firewall.',
    );
  });

  test.each(['INPUT', 'DOCKER-USER'])('counts as missing once %s is emptied', async (chain) => {
    await execa('iptables', ['-F', chain]);
    expect(await stateOf('one')).toBe('missing');
    await execa('sh', { input: (await firewall('--script')).stdout });
    expect(await stateOf('one')).toBe('applied');
  });

  test('does not count as missing while the proxy is stopped', async () => {
    await docker('stop', `${one.container}-proxy`);
    expect(await stateOf('one')).not.toBe('missing');
    await until('the problem', async () => (await world.api('GET', '/workspaces/one')).body.problem);
    await world.api('POST', '/workspaces/one/start');
    expect(await untilStatus(world, 'one', 'running')).toMatchObject({ firewall: 'applied', problem: null });
  });

  test('cannot be changed from inside', async () => {
    const before = await ownRules();
    expect((await one.inside('/usr/sbin/iptables -F')).all).toMatch(/Permission denied|not permitted/);
    expect(await docker('exec', '-u', '0', one.container, 'sh', '-c', 'iptables -F 2>&1 || true')).toMatch(
      /Permission denied|not permitted/,
    );
    expect(await ownRules()).toEqual(before);
  });
});

describe('from inside', () => {
  test('an allowed host is reached, over HTTP, TLS and SSH', async () => {
    expect(await viaProxy('http://allowed.test')).toBe('reached allowed.test');
    expect(await viaProxy('https://www.allowed.test')).toBe('reached www.allowed.test');
    await startSshd(world, { outside: true });
    const ssh = (host) => one.inside(`ssh -o BatchMode=yes -o StrictHostKeyChecking=no root@${host} true`);
    expect((await ssh('allowed.test')).all).toContain('Permission denied (publickey');
    expect((await ssh('denied.test')).all).toContain('403');
  });

  test('no other host or port is, by name or by address', async () => {
    const urls = [
      'http://denied.test',
      'https://denied.test',
      'http://198.51.100.20',
      'https://198.51.100.10',
    ];
    for (const url of [
      ...urls,
      'http://allowed.test:8080',
      '-p http://allowed.test:8080',
      'http://notallowed.test',
    ])
      expect(await viaProxy(url), url).toContain('403');
    expect(await directly('http://198.51.100.10')).toContain('Failed to connect');
    expect((await two.inside('curl -s http://denied.test')).stdout).toBe('reached denied.test');
  });

  test('nor is a denied name on the server of an allowed one', async () => {
    const tunnel = (name) => viaProxy(`--connect-to ${name}:443:allowed.test:443 https://${name}`);
    expect(await tunnel('www.allowed.test')).toBe('reached www.allowed.test');
    expect(await tunnel('neighbour.test')).toMatch(/^curl: \(35\)/);
    expect(await viaProxy('-H "Host: neighbour.test" http://allowed.test')).toBe('reached allowed.test');
  });

  test("nor the host's ports, also where an allowed name leads there", async () => {
    for (const address of [await gatewayOf(one), HOST])
      expect(await directly(`${address}:${hostPort}`)).toContain('Failed to connect');
    expect((await execa('curl', ['-s', 'http://host.allowed.test'])).stdout).toBe('reached the host');
    expect(await viaProxy('http://host.allowed.test')).toContain('503');
    const gateway = (await gatewayOf(one)).replaceAll('.', '-');
    for (const name of ['loopback', 'private', gateway])
      expect(await viaProxy(`http://${name}.allowed.test`), name).toContain('403');
  });

  test('nor a second workspace, or its proxy', async () => {
    const address = await addressOf(two, 'two');
    expect((await execa('curl', ['-s', `${address}:8000`])).stdout).toBe('reached two');
    expect(await directly(`${address}:8000`)).toContain('Failed to connect');
    expect(await viaProxy(`http://${address.replaceAll('.', '-')}.allowed.test`)).toContain('403');
    const theirs = `-x ${await addressOf(two, 'proxy')}:3128`;
    expect(await viaProxy(`--connect-timeout 3 ${theirs} http://denied.test`)).toMatch(/^curl: \((7|28)\)/);
  });

  test('no question gets to a name server but for an allowed name', async () => {
    await one.inside('getent hosts own.leak.test');
    for (const url of ['http://plain.leak.test', 'https://tls.leak.test']) await viaProxy(url);
    await viaProxy('--connect-to greeting.leak.test:443:allowed.test:443 https://greeting.leak.test');
    await viaProxy('http://last.allowed.test');
    expect(namesAsked()).toContain('last.allowed.test');
    expect(namesAsked()).not.toContain('leak');
  });

  test('the agent has no privilege and no IPv6, and its limits hold', async () => {
    const { stdout: status } = await one.inside('cat /proc/self/status');
    expect(status).toMatch(/^Uid:(\t1000){4}$/m);
    expect(status).toMatch(/^CapBnd:\t0+$/m);
    expect(status).toMatch(/^NoNewPrivs:\t1$/m);
    expect((await one.inside('cat /proc/net/if_inet6')).stdout).toBe('');
    const format =
      '{{with .HostConfig}}{{.Memory}} {{.MemorySwap}} {{.CpuQuota}} {{.RestartPolicy.Name}}{{end}}';
    expect(await docker('inspect', '-f', format, one.container)).toBe(
      `${2 ** 32} ${2 ** 32} 200000 unless-stopped`,
    );
    const crowd = await one.inside("trap 'kill 0' EXIT; for each in $(seq 120); do sleep 60 & done");
    expect(crowd.all).toContain('Cannot fork');
  });
});

test('a secret is a file in its own workspace, and nowhere else', async () => {
  expect(await docker('exec', one.container, 'base64', '/run/secrets/deploy_key')).toBe(
    Buffer.from(SECRET).toString('base64'),
  );
  expect((await one.inside('stat -f -c %T /run/secrets; stat -c %a /run/secrets/*')).stdout).toBe(
    'tmpfs\n400',
  );
  expect((await two.inside('ls -A /run/secrets')).all).toBe('');
  expect([one, two].map(({ workspace }) => workspace.secrets)).toEqual([['deploy_key'], []]);

  const state = world.read('state/workspaces/one/tofu/terraform.tfstate');
  expect(state).toContain(one.container);
  const elsewhere = [state, await docker('inspect', one.container), world.relayLog].join();
  for (const form of ['7f3a9c', Buffer.from(SECRET).toString('base64')])
    expect(elsewhere).not.toContain(form);
});

test('a template that would not contain an agent is stopped, and runs once it is corrected', async () => {
  const file = 'state/workspace-templates/loose/main.tf';
  cpSync(join(ROOT, 'server/deploy/workspace'), join(world.dir, file, '..'), { recursive: true });
  const shipped = world.read(file);
  const loose = shipped.replace('"1000:1000"', '"root"').replaceAll('drop = ["ALL"]', 'add = ["NET_ADMIN"]');
  world.write(file, loose.replace('internal = true', ''));
  await world.api('POST', '/workspaces', { name: 'three', template: 'loose' });
  const { problem, container } = await untilStatus(world, 'three', 'error');
  expect(problem).toMatch(/user is root.*not drop all.*NET_ADMIN.*outside the firewall.*template loose/);
  expect(await docker('inspect', '-f', '{{.State.Running}}', container)).toBe('false');

  world.write(file, shipped);
  await world.api('POST', '/workspaces/three/start');
  expect(await untilStatus(world, 'three', 'running')).toMatchObject({ problem: null, firewall: 'applied' });
});

test('the rules can be removed', async () => {
  expect((await firewall('--remove', '--yes')).stdout).toContain('Tried from inside one: missing.');
  expect(await ownRules()).toEqual([]);
});
