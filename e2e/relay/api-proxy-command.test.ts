import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { audited, test } from '../support/api-proxy.ts';
import { messageEvents } from '../support/provider.ts';
import { Workbench } from '../support/tasks.ts';

test("a key without a project is told what a project's budget cannot do, where one is set", async ({
  proxy,
  world,
}) => {
  const configure = (budgets: object) =>
    world.write('state/config.yaml', JSON.stringify({ api_proxy: proxy.settings(), budgets }));
  const make = (...words: string[]) => world.beckon(['proxy', 'key', ...words]);
  new Workbench(world, { web: {} });
  configure({ day: 5 });
  await world.start();
  expect(await make('early')).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining('budget') });

  await world.stop();
  configure({ projects: { web: 5 } });
  await world.start();
  const { stdout, stderr } = await make('laptop');
  expect(stderr).toMatch(/has no project.*only in a pane that Beckon watches.*--project NAME/s);
  expect(stdout).toMatch(/^((export|unset) .*\n?)+$/);
  expect(await make('bound', '--project', 'web')).toMatchObject({
    exitCode: 0,
    stderr: expect.not.stringContaining('budget'),
  });
});

test('a name is one line, and belongs to one key', async ({ proxy, world }) => {
  await proxy.start();
  const make = (name: string) => world.beckon(['proxy', 'key', name]);
  for (const name of ['', 'x'.repeat(101), 'a\u001b[31m'])
    expect((await make(name)).stderr).toContain('name: expected one line of 1 to 100 characters');
  for (const name of ['script', ' script ', proxy.keyId])
    expect(await make(name)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`revoke ${proxy.keyId}`),
    });
  expect((await world.beckon(['proxy', 'revoke', 'script'])).stdout).toBe('Revoked script.');
  expect((await world.beckon(['proxy'])).stdout).toContain('`beckon proxy key NAME` makes one');
  expect((await make('script')).exitCode).toBe(0);
});

test('while the proxy is off, the list says how to switch it on', async ({ world }) => {
  await world.start();
  expect((await world.beckon(['proxy'])).stdout).toMatch(/^The API proxy is off. Set api_proxy/);
});

test('a wrong base address is named as it was sent', async ({ proxy }) => {
  await proxy.start();
  const refusalOf = async (path: string) => JSON.parse(await text(await proxy.call({ path }))).error.message;
  expect(await refusalOf('/proxy/anthropic/v1/v1/messages')).toMatch(
    /POST \/proxy\/anthropic\/v1\/v1\/messages is not forwarded. It has \/v1 twice.*takes POST \/v1\/messages,/,
  );
  for (const path of ['/proxy/anthropic', '/proxy/anthropic/', '/proxy/openai/v1'])
    expect(await refusalOf(path)).toContain(`POST ${path} is not forwarded. That is only the base address.`);
});

test("a key's use is written after the answer, not before its first byte", async ({ proxy, world }) => {
  await proxy.start();
  const lastUse = async () => (await world.api('GET', '/proxy/keys')).body[0].last_used_at;
  proxy.provider.answer = ({ response }) => response.write(messageEvents()[0]);
  const answer = await proxy.call();
  expect(await lastUse()).toBeUndefined();
  proxy.provider.received[0].response.end();
  await text(answer);
  await audited(world);
  expect(await lastUse()).toEqual(expect.any(String));
});
