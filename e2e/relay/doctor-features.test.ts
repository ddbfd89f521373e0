import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { spend, usageOf } from '../fixtures/spending.ts';
import { test } from '../support/api-proxy.ts';
import { ScriptedConductor } from '../support/conductor.ts';
import { consult } from '../support/doctor.ts';
import { KEYS, Langfuse } from '../support/langfuse.ts';

test('features that are off get no line, and are not loaded', async ({ proxy, world }) => {
  const lister = `process.on('exit', () =>
    require('node:fs').writeFileSync('loaded', Object.keys(require.cache).join('\\n')));`;
  const env = { NODE_OPTIONS: `--require=${world.write('lister.cjs', lister)}` };
  const marks = ['CREATE TABLE api_proxy_keys', 'token_usage_record', 'CREATE TABLE conductor_state'];
  const loadedByItsEnd = async () => {
    await world.stop();
    const code = world
      .read('loaded')
      .split('\n')
      .map((path) => readFileSync(path, 'utf8'));
    return marks.map((mark) => code.some((file) => file.includes(mark)));
  };
  await world.start({ env });
  const { of } = await consult(world);
  expect(['api_proxy', 'langfuse', 'conductor'].map(of)).toEqual(['', '', '']);
  expect(await loadedByItsEnd()).toEqual([false, false, false]);

  world.write('state/config.yaml', JSON.stringify({ api_proxy: proxy.settings() }));
  await world.start({ env });
  await usageOf(world);
  await world.api('GET', '/conductor/status');
  expect(await loadedByItsEnd()).toEqual([true, true, true]);
});

test("a missing variable is judged by the relay's environment, and by the shell's when none runs", async ({
  proxy,
  world,
}) => {
  await proxy.start({ anthropic: { upstream: proxy.provider.url, key_env: 'MY_KEY' } });
  const { of } = await consult(world, { env: { MY_KEY: 'only-in-this-shell' } });
  expect(of('api_proxy')).toMatch(
    /^fail: api_proxy.anthropic.key_env.*without that variable.*\nskip: openai: no call/,
  );
  expect(proxy.provider.received).toEqual([]);
  await world.stop();
  expect((await consult(world)).of('api_proxy')).toMatch(/^warn: .*anthropic.key_env.*this shell/);
});

test('an upstream that is not reached, or refuses the held key, shows until a call succeeds', async ({
  proxy,
  world,
}) => {
  await proxy.start({ openai: 'off' });
  const call = async (answer, headers = {}) => {
    proxy.provider.answer = answer;
    await text(await proxy.call({ headers }));
  };
  const verdict = async () => (await consult(world)).of('api_proxy');
  const refuse = ({ response }) => response.writeHead(401).end('{}');

  await call(refuse);
  await call(({ response }) => response.destroy());
  expect(await verdict()).toMatch(
    /^fail: anthropic, \d+ s ago: .* did not answer.*\nfail: .*refused the key that Beckon holds/,
  );
  await call(undefined);
  await call(refuse, { 'x-api-key': 'its-own-login', 'beckon-key': proxy.key });
  expect(await verdict()).toMatch(/^ok: anthropic: .* last answered/);
  expect(proxy.provider.received).toHaveLength(4);
});

test("Langfuse's last failure shows until an export succeeds", async ({ world }) => {
  const langfuse = new Langfuse();
  await langfuse.start();
  world.cleanUps.push(() => langfuse.stop());
  langfuse.outage = 401;
  world.write(
    'state/config.yaml',
    JSON.stringify({ langfuse: { url: langfuse.url, delay_seconds: 0, ...KEYS } }),
  );
  await world.start();
  spend(world, 1);
  const status = async () => (await usageOf(world)).langfuse;
  await expect.poll(status).toMatchObject({ failure: expect.any(String) });
  expect((await consult(world)).of('langfuse')).toMatch(/^fail: .*answered 401.*1 waiting/);
  langfuse.outage = undefined;
  await expect.poll(status).toMatchObject({ sent: 1, failure: null });
  expect((await consult(world)).of('langfuse')).toBe('ok: 1 call sent, 0 waiting.');
});

test("the conductor's warnings show, and its failure also after a restart", async ({ world }) => {
  const conductor = await new ScriptedConductor(world).begin();
  const verdict = async () => (await consult(world)).of('conductor');
  expect(await verdict()).toBe('ok: It is idle.');
  conductor.configure({ may: { wbe: ['answer'] } });
  expect(await verdict()).toMatch(/^warn: .*wbe/);

  await conductor.ask('Hello');
  world.write('broken', '');
  process.kill(conductor.launches().at(-1).pid, 'SIGKILL');
  await conductor.when('failed');
  await world.stop();
  await world.start();
  expect(await verdict()).toMatch(/^fail: It has failed: It ended with code 7.*beckon conductor start/);
});
