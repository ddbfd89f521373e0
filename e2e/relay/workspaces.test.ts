import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { consult } from '../support/doctor.ts';
import { test } from '../support/test.ts';

// What needs an engine is in e2e/workspaces. These relays find neither Docker nor OpenTofu.

async function startWithoutTools(world, flags: string[] = []) {
  const folder = join(world.dir, 'bin');
  if (!existsSync(folder)) {
    mkdirSync(folder);
    symlinkSync((await execa('sh', ['-c', 'command -v tmux'])).stdout, join(folder, 'tmux'));
  }
  await world.start({ flags, env: { PATH: folder } });
}

test('bad requests and missing tools are explained, and leave nothing behind', async ({ world }) => {
  world.write(
    'state/config.yaml',
    'workspaces: { only_for: { keyed: { secret_files: { key: sk-not-a-path } } } }',
  );
  await startWithoutTools(world);
  const refusal = async (request) => (await world.api('POST', '/workspaces', request)).body.error.message;
  expect(await refusal({ name: '../up' })).toContain('name: expected a name of');
  expect(await refusal({ name: 'api', memory: '4' })).toContain('memory: expected an amount such as 4g');
  expect(await refusal({ name: 'api', cpus: 0 })).toContain('cpus: expected a number of cores');
  expect(await refusal({ name: 'api', template: 'mine' })).toMatch(/no template "mine". There are: default/);
  expect(await refusal({ name: 'keyed' })).toMatch(/^The file of the secret key does not exist(?!.*sk-not)/);
  expect(await refusal({ name: 'api' })).toMatch(/Docker is not installed.*OpenTofu is not installed/);
  expect((await consult(world)).of('workspaces')).toMatch(/^fail: Docker .*\nfail: OpenTofu /);

  expect((await world.api('GET', '/workspaces')).body).toEqual([]);
  expect((await world.api('POST', '/workspaces/api/start')).status).toBe(404);
  expect(existsSync(join(world.home, 'workspaces'))).toBe(false);
});

test('only one who may write freely can change a workspace', async ({ world }) => {
  const changes = [
    ['POST', '/workspaces', { name: 'api' }],
    ['POST', '/workspaces/api/start'],
    ['POST', '/workspaces/api/stop'],
    ['DELETE', '/workspaces/api?confirm=api'],
  ];
  world.write('state/config.yaml', 'input: answers_only');
  await startWithoutTools(world);
  const reader = await world.pair({ scope: 'read' });
  for (const [method, path, body] of changes) {
    expect((await world.api(method, path, body, reader.headers)).body.error.code, path).toBe('read_only');
    expect((await world.api(method, path, body)).body.error.code, path).toBe('answers_only');
  }
});

test('with no workspace, neither a list nor the doctor loads their code', async ({ world }) => {
  const lister = `process.on('exit', () =>
    require('node:fs').writeFileSync('loaded', Object.keys(require.cache).join('\\n')));`;
  const env = { NODE_OPTIONS: `--require=${world.write('lister.cjs', lister)}` };
  await world.start({ env });
  expect((await world.api('GET', '/workspaces')).body).toEqual([]);
  expect((await consult(world)).of('workspaces')).toBe('');
  await world.stop();
  expect(world.read('loaded')).not.toContain('/fleet-');

  await world.start({ env });
  await world.api('GET', '/workspaces/api');
  await world.stop();
  expect(world.read('loaded')).toContain('/fleet-');
});

test("the firewall's rules are shown, and not applied for an engine elsewhere", async ({ world }) => {
  const { stdout } = await world.beckon(['workspace', 'firewall']);
  expect(stdout).toMatch(
    /iptables -w -I INPUT -i bkn-in-\+ .*\n.*iptables -w -I DOCKER-USER[\s\S]*Nothing was changed/,
  );
  const { stderr } = await world.beckon(['workspace', 'firewall', '--apply'], {
    env: { DOCKER_HOST: 'ssh://nuc.test' },
  });
  expect(stderr).toContain('DOCKER_HOST names another machine');
});

test('the doctor finds each name that leads to no workspace', async ({ world }) => {
  await execa('git', ['init', '-q', join(world.dir, 'code')]);
  const projects = ['api', 'API'].map((workspace, index) => ({
    name: `p${index}`,
    path: join(world.dir, 'code'),
    workspace,
  }));
  world.write('state/projects.yaml', JSON.stringify({ projects }));
  world.write(
    'state/config.yaml',
    'workspaces: { ssh_agent: true, only_for: { apii: { allowed_domains: a.test } } }',
  );
  await startWithoutTools(world);
  const { of } = await consult(world);
  expect(of('projects')).toMatch(/^fail: p0: there is no workspace api.*beckon workspace create api/m);
  expect(of('projects')).toMatch(/^fail: p1: no workspace can be named API.*small letters/m);
  expect(of('workspaces')).toContain('warn: workspaces.only_for names "apii"');
  expect(of('workspaces')).toContain('warn: workspaces.ssh_agent names "true"');
});
