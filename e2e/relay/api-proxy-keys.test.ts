import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { expect } from 'vitest';
import { audited, MESSAGE, PROMPT, test } from '../support/api-proxy.ts';
import { messageEvents, OWN_LOGIN, REAL_KEYS } from '../support/provider.ts';
import { Workbench } from '../support/tasks.ts';
import { TOKEN, until, type World } from '../support/world.ts';

/** It notes its environment, and stays. */
const NOTER = { command: ['sh', '-c', 'env > ~/env.new; mv ~/env.new ~/env; exec sleep 900', '{prompt}'] };

async function notedEnvironment(world: World): Promise<Record<string, string>> {
  const lines = (await until('the agent to start', () => world.read('env'))).split('\n');
  return Object.fromEntries(lines.map((line) => line.split(/=(.*)/)));
}

function allStoredIn({ home }: World): string {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join();
}

test('until it is configured, it says that it is off', async ({ proxy, world }) => {
  await world.start();
  await expect(proxy.openai({ apiKey: 'any' }).responses.create(PROMPT)).rejects.toThrow(
    'Set api_proxy.openai',
  );
  expect((await world.beckon(['proxy', 'key', 'mine'])).stderr).toContain('The API proxy is off');
});

test("a key opens the proxy and nothing else, and the relay's tokens do not open the proxy", async ({
  proxy,
  world,
}) => {
  await proxy.start();
  for (const path of ['/panes', '/proxy/keys', '/usage', '/v1/answers'])
    expect((await world.api('GET', path, undefined, { 'beckon-token': proxy.key })).status, path).toBe(401);
  for (const apiKey of [TOKEN, (await world.pair()).token, REAL_KEYS.anthropic]) {
    await expect(proxy.anthropic({ apiKey }).messages.create(MESSAGE)).rejects.toMatchObject({
      status: 401,
      error: { type: 'error', error: { type: 'authentication_error' } },
    });
  }
  expect(proxy.provider.received).toEqual([]);
  expect(allStoredIn(world)).not.toContain(proxy.key);
  expect((await proxy.call({ method: 'HEAD', path: '/proxy/anthropic/api/hello' })).statusCode).toBe(200);
});

test('calls without a key cannot fill the audit', async ({ proxy, world }) => {
  await proxy.start();
  for (let count = 0; count < 40; count++)
    await text(await proxy.call({ headers: { 'x-api-key': 'wrong' } }));
  await world.stop();
  const lines = await audited(world, 10);
  expect(lines[0]).toMatchObject({ status: 401, outcome: 'unauthorized' });
  // Ten a minute, and one minute may have ended meanwhile.
  expect(lines.length).toBeLessThanOrEqual(20);
});

test('the command makes a key that a shell can use, lists it, and revokes it in mid-call', async ({
  proxy,
  world,
}) => {
  new Workbench(world, { web: {} }, { api_proxy: proxy.settings() });
  await world.start();
  expect((await world.beckon(['proxy', 'key', 'x', '--project', 'wbe'])).stderr).toContain('wbe');
  const made = await world.beckon(['proxy', 'key', "Ada's $(laptop)", '--project', 'web']);
  expect(made.stderr).toContain(`codex --config 'model_provider="beckon"'`);
  const show = `${made.stdout}\necho "$ANTHROPIC_BASE_URL $ANTHROPIC_AUTH_TOKEN $ANTHROPIC_API_KEY"`;
  const [baseURL, authToken, left] = (
    await execa('sh', ['-c', show], { env: { ANTHROPIC_API_KEY: 'real' } })
  ).stdout.split(' ');
  expect(left).toBe('');
  await proxy.anthropic({ baseURL, authToken, apiKey: null }).messages.create(MESSAGE);
  expect(await audited(world)).toMatchObject([{ project: 'web', key_name: "Ada's $(laptop)" }]);
  expect((await world.beckon(['proxy'])).stdout).toMatch(/web +\d+ s ago +\d+ s ago +Ada's/);

  proxy.key = authToken;
  proxy.provider.answer = ({ response }) => response.write(messageEvents()[0]);
  const answer = await proxy.call();
  const cut = expect(text(answer)).rejects.toThrow('aborted');
  expect((await world.beckon(['proxy', 'revoke', "Ada's $(laptop)"])).stdout).toContain('Revoked');
  await cut;
  expect((await proxy.call()).statusCode).toBe(401);
});

test('only who may write makes or revokes keys, and those of a device end with it', async ({
  proxy,
  world,
}) => {
  await proxy.start();
  const [reader, phone] = [await world.pair({ scope: 'read' }), await world.pair()];
  expect((await world.api('POST', '/proxy/keys', { name: 'a' }, reader.headers)).status).toBe(403);
  expect((await world.api('DELETE', `/proxy/keys/${proxy.keyId}`, undefined, reader.headers)).status).toBe(
    403,
  );
  proxy.key = (await world.api('POST', '/proxy/keys', { name: 'a' }, phone.headers)).body.key;
  expect((await proxy.call()).statusCode).toBe(200);
  await world.api('DELETE', `/devices/${phone.device.id}`);
  expect((await proxy.call()).statusCode).toBe(401);
  expect((await world.api('GET', '/proxy/keys')).body).toMatchObject([{ name: 'script' }]);
});

test("an agent's own login is passed on, and is needed where no key is held", async ({ proxy }) => {
  await proxy.start({ anthropic: { upstream: proxy.provider.url } });
  const defaultHeaders = { 'Beckon-Key': proxy.key };
  const login = OWN_LOGIN.replace('Bearer ', '');
  await proxy.anthropic({ apiKey: null, authToken: login, defaultHeaders }).messages.create(MESSAGE);
  await proxy.openai({ apiKey: login, defaultHeaders }).responses.create(PROMPT);
  await expect(proxy.anthropic().messages.create(MESSAGE)).rejects.toThrow('holds no key for anthropic');
  const sent = proxy.provider.received.map(({ headers }) => headers);
  expect(sent).toMatchObject([{ authorization: OWN_LOGIN }, { authorization: OWN_LOGIN }]);
  expect(JSON.stringify(sent)).not.toMatch(/beckon|real-key/i);
});

test("a task's agent has a key of its own and no real one, for as long as it runs", async ({
  proxy,
  world,
}) => {
  const upstream = proxy.provider.url;
  const held = { anthropic: { upstream, key_env: 'MY_KEY' }, openai: { upstream, key_file: 'openai.key' } };
  const config = { api_proxy: { ...held, agents: ['noter'] }, agents: { noter: NOTER } };
  const bench = new Workbench(world, { web: { agent: 'noter' } }, config);
  world.write('state/openai.key', `\ufeff${REAL_KEYS.openai}\r\n`);
  // The tmux server has these too.
  Object.assign(world.env, {
    MY_KEY: REAL_KEYS.anthropic,
    ANTHROPIC_API_KEY: REAL_KEYS.anthropic,
    OPENAI_API_KEY: REAL_KEYS.openai,
  });
  bench.repositories.web.hook('post-checkout', 'env > ~/env-of-git');
  await world.start();
  const task = await bench.create('Work');
  const env = await notedEnvironment(world);
  expect(world.read('env-of-git')).toContain('PATH=');
  expect(world.read('env') + world.read('env-of-git')).not.toContain('real-key');
  expect(allStoredIn(world)).not.toContain(env.BECKON_PROXY_KEY);

  const { uid } = await task.when('to have a pane', (now) => now.uid);
  await world.stop('SIGKILL');
  await world.start();
  const defaultHeaders = { 'x-claude-code-session-id': 'session-1' };
  const anthropic = proxy.anthropic({
    baseURL: env.ANTHROPIC_BASE_URL,
    authToken: env.ANTHROPIC_AUTH_TOKEN,
    apiKey: null,
    defaultHeaders,
  });
  await anthropic.messages.create(MESSAGE);
  await proxy.openai({ baseURL: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY }).responses.create(PROMPT);
  const spender = { agent: 'noter', uid, task: task.id, project: 'web' };
  expect(await audited(world, 2)).toMatchObject([{ ...spender, session: 'session-1' }, spender]);
  expect((await world.api('GET', '/proxy/keys')).body).toMatchObject([
    { name: 'web-t-001', agent: 'noter', uid },
  ]);

  await task.patch('cancel');
  await expect.poll(async () => (await world.api('GET', '/proxy/keys')).body).toEqual([]);
  await expect(anthropic.messages.create(MESSAGE)).rejects.toMatchObject({ status: 401 });
});

test('an agent keeps its key when its pane is no longer watched', async ({ proxy, world }) => {
  await proxy.start({ agents: ['noter'] }, { agents: { noter: NOTER } });
  const { uid, pane_id } = (await world.api('POST', '/agents', { agent: 'noter', cwd: '~' })).body;
  proxy.key = (await notedEnvironment(world)).BECKON_PROXY_KEY;
  await world.tmux('set', '-p', '-t', pane_id, '@beckon', 'off');
  await until('the pane to be let go', async () => {
    const { status, body } = await world.api('GET', `/panes/${uid}`);
    return status === 404 || body.status === 'exited';
  });
  expect((await proxy.call()).statusCode).toBe(200);
});

test('an agent that is not listed gets no key, and not the real one either', async ({ proxy, world }) => {
  world.env.MY_KEY = REAL_KEYS.anthropic;
  await proxy.start(
    { anthropic: { upstream: proxy.provider.url, key_env: 'MY_KEY' } },
    { agents: { noter: NOTER } },
  );
  await world.api('POST', '/agents', { agent: 'noter', cwd: '~' });
  await notedEnvironment(world);
  expect(world.read('env')).not.toMatch(/real-key|beckon_|BASE_URL/);
});

test('a missing variable stops neither the relay nor a backup, and each call names it', async ({
  proxy,
  world,
}) => {
  await proxy.start({ anthropic: { upstream: proxy.provider.url, key_env: 'MY_KEY' } });
  expect(world.relayLog).toContain('api_proxy.anthropic.key_env');
  await expect(proxy.anthropic().messages.create(MESSAGE)).rejects.toThrow('started without that variable');
  expect((await world.beckon(['backup', 'copies'])).exitCode).toBe(0);
});

test('a flood of calls leaves room for the devices', async ({ proxy, world }) => {
  await proxy.start();
  proxy.provider.answer = ({ response }) => response.flushHeaders();
  const open = await Promise.all(Array.from({ length: 256 }, () => proxy.call()));
  const refused = await proxy.call();
  expect([refused.statusCode, refused.headers['retry-after']]).toEqual([429, '5']);
  expect((await world.api('GET', '/panes')).status).toBe(200);
  for (const { response } of proxy.provider.received) response.end();
  await Promise.all(open.map((answer) => once(answer.resume(), 'end')));
  await audited(world, 257);
  proxy.provider.answer = undefined;
  expect((await proxy.call()).statusCode).toBe(200);
});
