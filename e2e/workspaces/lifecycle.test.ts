import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { consult } from '../support/doctor.ts';
import { startPushService } from '../support/push-service.ts';
import { ROOT, sh, until } from '../support/world.ts';
import { docker, LAB_SETTINGS, provision, proxyEngine, test, untilStatus } from './lab.ts';

const get = async (world, name = 'api') => (await world.api('GET', `/workspaces/${name}`)).body;
const commandLines = async () => (await execa('ps', ['-eo', 'args'])).stdout;

async function destroy(world, name = 'api') {
  expect((await world.api('DELETE', `/workspaces/${name}?confirm=${name}&discard=true`)).status).toBe(202);
  await untilGone(world, name);
}

async function untilGone(world, name = 'api') {
  await expect.poll(async () => (await get(world, name)).error?.code, { timeout: 240_000 }).toBe('not_found');
  for (const kind of ['container', 'network', 'volume', 'image'])
    expect(await docker(kind, 'ls', ...(kind === 'container' ? ['-a'] : []))).not.toContain(
      `beckon-${name}-`,
    );
  expect(readdirSync(join(world.home, 'workspaces'))).not.toContain(name);
}

/** Opens a pane inside that asks a question, and writes the answer to ~/got. */
async function askInside(world, container) {
  const script = `${sh.ask('TYPE: text', 'PROMPT: Name?')}read -r line; echo "$line" >got; sleep 900`;
  await docker('exec', container, 'tmux', 'new-session', '-d', 'bash', '-c', script);
  const { uid } = await until('its question', async () =>
    (await world.api('GET', '/panes')).body.find(
      ({ source, status }) => source === 'ws.api' && status === 'waiting_input',
    ),
  );
  return world.pane(uid);
}

function copyTemplate(world, name, change) {
  const file = `state/workspace-templates/${name}/main.tf`;
  cpSync(join(ROOT, 'server/deploy/workspace'), join(world.dir, file, '..'), { recursive: true });
  world.write(file, change(world.read(file)));
}

test('a workspace outlives the relay, keeps its files over a stop, and leaves nothing behind', async ({
  world,
}) => {
  world.write('state/key', 'the first');
  world.write('state/config.yaml', `${LAB_SETTINGS}  secret_files: { key: key }`);
  await world.start();
  const { container, inside } = await provision(world, 'api', { memory: '1g', cpus: 0.5 });
  expect((await world.api('POST', '/workspaces', { name: 'api' })).body.error.message).toContain('already');
  await expect.poll(async () => (await get(world)).use?.processes).toBeGreaterThan(1);

  await inside('cp /bin/sleep claude && tmux new-session -d -s agent ~/claude 900');
  await expect.poll(async () => (await get(world)).agents).toHaveLength(1);
  const pane = await askInside(world, container);
  const { prompt_id } = await pane.waiting();
  await world.stop('SIGKILL');
  await expect.poll(commandLines).not.toContain('docker events');
  world.write('state/key', 'the second');
  await world.start();
  await untilStatus(world, 'api', 'running');
  expect((await pane.waiting()).prompt_id).toBe(prompt_id);
  await pane.answer({ type: 'text', value: 'Ada', prompt_id });
  await expect.poll(async () => (await inside('cat got /run/secrets/key')).stdout).toBe('Ada\nthe second');

  await docker('restart', container);
  await expect.poll(async () => (await inside('cat /run/secrets/key')).stdout).toBe('the second');
  await pane.when('its end', ({ status }) => status === 'exited');

  await untilStatus(world, 'api', 'running');
  expect((await world.api('POST', '/workspaces/api/stop')).body.status).toBe('stopping');
  expect(await untilStatus(world, 'api', 'stopped')).toMatchObject({ use: null, agents: [], problem: null });
  expect(await docker('ps', '-q')).toBe('');
  await world.stop();
  await world.start();
  await untilStatus(world, 'api', 'stopped');
  await expect
    .poll(async () => (await world.api('GET', '/sources')).body.map(({ name }) => name))
    .toEqual(['local']);
  expect((await world.api('DELETE', '/workspaces/api?confirm=api')).body.error.code).toBe('unpushed_work');
  await world.api('POST', '/workspaces/api/start');
  await untilStatus(world, 'api', 'running');
  expect((await inside('cat got /run/secrets/key; curl -s allowed.test')).stdout).toBe(
    'Ada\nthe secondreached allowed.test',
  );

  for (const query of ['', '?confirm=other&discard=true'])
    expect((await world.api('DELETE', `/workspaces/api${query}`)).status).toBe(422);
  await destroy(world);
  await expect.poll(commandLines).not.toMatch(/docker (events|exec|stats)/);
});

test('a start takes up new settings and a changed template, and never loses the volume', async ({
  world,
}) => {
  copyTemplate(world, 'mine', (text) => `${text}\nnonsense {}\n`);
  world.write('state/config.yaml', LAB_SETTINGS);
  await world.start();
  await world.api('POST', '/workspaces', { name: 'api', template: 'mine' });
  expect((await untilStatus(world, 'api', 'error')).problem).toMatch(
    /Provisioning failed.*main\.tf, line \d+/,
  );
  await world.stop();
  await world.start();
  expect((await get(world)).progress.join()).toContain('nonsense');

  const start = async (status = 'running') => {
    await world.api('POST', '/workspaces/api/start');
    return untilStatus(world, 'api', status);
  };
  copyTemplate(world, 'mine', (text) => text);
  const { container } = await start();
  await docker('exec', container, 'sh', '-c', 'echo work >kept');

  await docker('stop', `${container}-proxy`);
  await expect.poll(async () => (await get(world)).problem).toContain('Its proxy has stopped');
  expect((await start()).problem).toBeNull();

  await docker('rm', '-f', container);
  await expect.poll(async () => (await get(world)).problem).toContain('Its container has been removed');
  copyTemplate(world, 'mine', (text) => text.replace('-home"', '-other"'));
  expect((await start('error')).problem).toContain("would delete the workspace's volume");

  await world.stop();
  copyTemplate(world, 'mine', (text) => text);
  const dockerfile = 'state/workspace-templates/mine/image/Dockerfile';
  world.write(dockerfile, `${world.read(dockerfile)}ENV ADDED=yes\n`);
  world.write(
    'state/config.yaml',
    `${LAB_SETTINGS}  only_for: { api: { allowed_domains: denied.test } }
  allowed_networks: 192.168.77.0/24`,
  );
  await world.start();
  await start();
  const script = 'cat kept; echo $ADDED; curl -s -w "\\n" denied.test private.allowed.test';
  expect(await docker('exec', container, 'sh', '-c', script)).toBe(
    'work\nyes\nreached denied.test\nreached private.allowed.test',
  );
  await destroy(world);
});

test('a relay that dies while it provisions or destroys finishes that at its next start', async ({
  world,
}) => {
  world.write('state/config.yaml', LAB_SETTINGS);
  await world.start();
  await world.api('POST', '/workspaces', { name: 'api' });
  await until(
    'a network to be made',
    async () => (await get(world)).progress.join().includes('docker_network'),
    240_000,
  );
  await world.stop('SIGKILL');
  await expect.poll(commandLines).not.toMatch(/tofu |terraform-provider/);
  await world.start();
  const { container } = await untilStatus(world, 'api', 'running');
  // The very first request, and at once: the proxy must be ready for it.
  expect(await docker('exec', container, 'curl', '-sSk', 'https://allowed.test')).toBe(
    'reached allowed.test',
  );

  await world.api('DELETE', '/workspaces/api?confirm=api&discard=true');
  await expect.poll(() => docker('ps', '-aq')).toBe('');
  await world.stop('SIGKILL');
  expect(existsSync(join(world.home, 'workspaces/api'))).toBe(true);
  await world.start();
  await untilGone(world);
});

test('one that is being provisioned, or whose image cannot be built, can be destroyed', async ({ world }) => {
  copyTemplate(world, 'broken', (text) => text);
  world.write(
    'state/workspace-templates/broken/image/Dockerfile',
    'ARG BASE\nFROM $BASE\nRUN echo said-$((6*7)); no-such-program\n',
  );
  world.write('state/config.yaml', LAB_SETTINGS);
  await world.start();
  await world.api('POST', '/workspaces', { name: 'broken', template: 'broken' });
  const { problem, progress } = await untilStatus(world, 'broken', 'error');
  expect(problem).toMatch(
    /workspace-templates\/broken\/image\/Dockerfile could not be built.*no-such-program/,
  );
  expect(progress.join()).toMatch(/said-42.*no-such-program: not found/);
  expect(readdirSync(join(world.home, 'workspaces/broken/tofu')).join()).not.toContain('.log');
  expect((await world.api('DELETE', '/workspaces/broken?confirm=broken')).status).toBe(202);
  await untilGone(world, 'broken');

  await world.api('POST', '/workspaces', { name: 'api' });
  await until(
    'a network to be made',
    async () => (await get(world)).progress.join().includes('docker_network'),
    240_000,
  );
  expect((await world.api('POST', '/workspaces/api/stop')).body.error.code).toBe('wrong_state');
  await destroy(world);
});

test('an engine behind a socket proxy works, and while it is away the panes are kept', async ({ world }) => {
  const engine = await proxyEngine(world);
  world.write('state/config.yaml', LAB_SETTINGS);
  await world.start();
  const { container } = await provision(world, 'api');
  const pane = await askInside(world, container);
  const { prompt_id } = await pane.waiting();

  engine.cut();
  expect((await untilStatus(world, 'api', 'error')).problem).toContain('The Docker engine cannot be used');
  await pane.when('the link to be missed', ({ status }) => status === 'detached');
  await engine.mend();
  await expect.poll(async () => (await get(world)).status).toBe('running');
  expect((await pane.waiting()).prompt_id).toBe(prompt_id);
  await destroy(world);
});

test('memory near the limit is an alert, and a kill is reported as one, once', async ({ world }) => {
  const service = await startPushService();
  world.write('state/key', 'soon gone');
  const notify = `notify: { hold_seconds: 0, push_origins: ["${service.origin}"] }`;
  world.write(
    'state/config.yaml',
    `${LAB_SETTINGS}  check_seconds: 1\n  secret_files: { key: key }\n${notify}`,
  );
  await world.start();
  const mailbox = service.mailbox();
  await world.api('POST', '/push/subscription', mailbox.subscription, (await world.pair()).headers);
  const { container, inside } = await provision(world, 'api', { memory: '512m' });
  const kinds = async () => (await get(world)).alerts.map(({ kind }) => kind);

  const hold = (megabytes) =>
    `globalThis.held = Buffer.alloc(${megabytes} * 2 ** 20, 1); setInterval(() => {}, 1000)`;
  await docker('exec', '-d', container, 'node', '-e', hold(420));
  await expect.poll(kinds).toEqual(['memory']);
  expect(await mailbox.next()).toMatchObject({
    kind: 'workspace',
    title: 'Workspace api is nearly out of memory',
  });
  await inside('pkill node');
  await expect.poll(kinds).toEqual([]);

  await world.stop();
  expect((await inside(`node -e '${hold(900)}'`)).exitCode).toBe(137);
  await world.start();
  await expect.poll(kinds).toEqual(['out_of_memory']);
  expect(await mailbox.next()).toMatchObject({ title: 'Workspace api ran out of memory' });

  await world.stop();
  rmSync(join(world.home, 'key'));
  await world.start();
  expect((await untilStatus(world, 'api', 'running')).problem).toContain(
    'The file of the secret key does not exist',
  );
  world.write('state/key', 'back');
  await expect.poll(async () => (await get(world)).problem).toBeNull();
  expect((await inside('cat /run/secrets/key')).stdout).toBe('back');
  expect(await kinds()).toEqual(['out_of_memory']);
  expect((await world.beckon(['workspace', 'list'])).stdout).toMatch(
    /was killed\. \(\d+.\d\d.* ago\)\s+api: For more memory, .* start api --memory/,
  );
  await destroy(world);
});

test('the logs of a destroyed workspace stay, apart from those of the next with its name', async ({
  world,
}) => {
  world.write('state/config.yaml', LAB_SETTINGS);
  await world.start();
  const openPane = async () => askInside(world, (await provision(world, 'api')).container);
  const logOf = async ({ uid }) => (await world.pane(uid).log()).join('\n');
  const paneOf = async (id) => (await world.api('GET', `/panes/${encodeURIComponent(id)}`)).body;
  const old = await openPane();
  const asked = await old.waiting();
  await old.answer({ type: 'text', value: 'Ada', prompt_id: asked.prompt_id });
  await expect.poll(() => logOf(asked)).toContain('Ada');
  await destroy(world);
  expect(await logOf(asked)).toContain('Ada');
  await world.stop();
  await world.start();

  const next = await (await openPane()).waiting();
  expect(next.pane_id).toBe(asked.pane_id);
  expect((await paneOf(next.pane_id)).uid).toBe(next.uid);
  expect((await paneOf(asked.uid)).status).toBe('exited');
  expect(await logOf(asked)).toContain('Ada');
  expect(await logOf(next)).not.toContain('Ada');
  await destroy(world);
});

test('what is in force is shown until a stop and a start, which can also change the limits', async ({
  world,
}) => {
  copyTemplate(world, 'mine', (text) => text);
  world.write('state/config.yaml', `${LAB_SETTINGS}  only_for: { api: { allowed_domains: denied.test } }`);
  await world.start();
  const { container, inside, workspace } = await provision(world, 'api', {
    template: 'mine',
    memory: '512m',
  });
  const run = (...args) => world.beckon(['workspace', ...args]);
  expect(workspace.outdated).toBeNull();
  await inside('echo work >kept');

  world.write('state/config.yaml', LAB_SETTINGS);
  expect((await consult(world)).of('workspaces')).toMatch(/^warn: The workspace api .*Restart the relay/m);
  await world.stop();
  await world.start();
  const advice =
    'Its settings have changed. Stop it and start it to apply that. Until then it still reaches denied.test.';
  expect(await untilStatus(world, 'api', 'running')).toMatchObject({
    allowed_domains: ['.allowed.test', 'denied.test'],
    outdated: advice,
  });
  expect((await run('start', 'api')).stdout).toContain(`nothing was changed.\napi is running.\n${advice}`);
  expect((await run('list')).stdout).toContain(advice);
  expect((await consult(world)).of('workspaces')).toContain(advice);
  expect((await inside('curl -s denied.test')).stdout).toBe('reached denied.test');
  copyTemplate(world, 'mine', (text) => `${text}\n# Changed.\n`);
  expect((await get(world)).outdated).toContain('Its settings and its template have changed.');

  expect((await run('start', 'api', '--memory', '1g')).stderr).toContain('Stop api first');
  expect((await run('stop', 'api')).stdout).toContain('Its next start applies that.');
  expect((await run('start', 'api', '--memory', '1')).stderr).toContain('memory: expected an amount');
  await run('start', 'api', '--no-wait', '--memory', '1g', '--processes', '300');
  expect(await untilStatus(world, 'api', 'running')).toMatchObject({
    allowed_domains: ['.allowed.test'],
    outdated: null,
    limits: { memory_bytes: 2 ** 30, cpus: 2, processes: 300 },
  });
  const format = '{{.HostConfig.Memory}} {{.HostConfig.PidsLimit}}';
  expect(await docker('inspect', '-f', format, container)).toBe(`${2 ** 30} 300`);
  expect((await inside('cat kept; curl -sSf denied.test')).all).toMatch(/^work\n.*403/);
  await destroy(world);
});
