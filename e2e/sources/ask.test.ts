// `beckon ask`, `beckon mcp`, and the manual's curl example.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { asking } from '../support/asking.ts';
import { ROOT, World } from '../support/world.ts';

const world = new World();
beforeAll(() => world.start({ tmux: false }));
afterAll(() => world.close());

const closed = (pane) => pane.when('it to close', ({ status, detail }) => status === 'exited' && !detail);

describe.concurrent('beckon ask', () => {
  test.for([
    [['Name?'], 'Ada %s\nLovelace', 'Ada %s\nLovelace', 0],
    [['Where?', '--choice', 'here', '--choice', 'there'], 2, 'there', 0],
    [['Deploy?', '--confirm', '--context', '-'], true, 'yes', 0],
    [['Drop it?', '--confirm', '--timeout', '5m'], false, 'no', 1],
  ])('%j', async ([args, value, stdout, exitCode]) => {
    const running = world.beckon(['ask', ...args], { input: '+ one line\n' });
    const pane = await asking(world, args[0]);
    const { input_type: type, context } = await pane.get();
    expect(context).toBe(args.includes('-') ? '+ one line' : '');
    const { reply_id } = (await pane.answer({ type, value })).body;
    expect(await running).toMatchObject({ stdout, exitCode, stderr: '' });
    expect((await world.api('GET', `/replies/${reply_id}`)).body.state).toBe('confirmed');
    await closed(pane);
  });

  test.for([
    [['Soon?', '--timeout', '0.2'], {}, 124, 'in time'],
    [['Soon?', '--timeout', 'never'], {}, 2, '--timeout: expected'],
    [['Which?', '--choice', ' '], {}, 2, 'An option is empty'],
    [['Which?', '--choice', 'a', '--choice', 'a'], {}, 2, 'given twice'],
    [['Both?', '--confirm', '--choice', 'a'], {}, 2, 'cannot be used with'],
    [['Anyone?', '--timeout', '0.2'], { BECKON_HOME: join(world.dir, 'none') }, 3, 'No relay is running'],
  ])('%j fails', async ([args, env, exitCode, words]) => {
    expect(await world.beckon(['ask', ...args], { env })).toMatchObject({
      exitCode,
      stdout: '',
      stderr: expect.stringContaining(words),
    });
  });

  test('Ctrl-C withdraws the question', async () => {
    const running = world.beckon(['ask', 'Interrupted?']);
    const pane = await asking(world, 'Interrupted?');
    running.kill('SIGINT');
    expect((await running).signal).toBe('SIGINT');
    expect(await pane.get()).toMatchObject({ status: 'exited', summary: 'Withdrawn: Interrupted?' });
  });
});

test("the manual's curl example works", async () => {
  const [, script] = /## The routes\s+```sh\n([^`]+)```/.exec(
    readFileSync(join(ROOT, 'docs/gateway.md'), 'utf8'),
  );
  const { token, headers } = await world.pair({ scope: 'report' });
  const env = { ...world.env, BECKON_URL: `${world.url}/`, BECKON_REPORTER_TOKEN: token };
  const run = () => execa('bash', ['-c', script], { env, extendEnv: false, timeout: 60_000, reject: false });
  const running = run();
  const pane = await asking(world, 'Deploy to production?');
  await pane.answer({ type: 'confirm', value: true });
  expect(script).toContain(`# ${(await running).stdout}\n`);
  expect(await pane.get()).toMatchObject({ session: 'shop', status: 'exited', detail: 'complete' });
  expect((await pane.get()).summary).toBe('Answered: Deploy to production?');

  const refused = run();
  const { path } = await asking(world, 'Deploy to production?');
  const { session_id } = (await world.api('GET', path)).body;
  await world.api('POST', '/v1/tasks/done', { taskId: session_id }, headers);
  expect(await refused).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('This session has ended'),
  });
});

test('beckon mcp asks through a crash of the relay, and withdraws what is given up', async () => {
  const client = new Client({ name: 'some-agent', version: '1' });
  world.cleanUps.push(() => client.close());
  const server = { command: process.execPath, args: [world.bin, 'mcp'], env: world.env, cwd: world.dir };
  await client.connect(new StdioClientTransport(server));
  const call = (input, options?) => client.callTool({ name: 'ask_human', arguments: input }, options);
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'ask_human', inputSchema: { required: ['question'] } },
  ]);
  expect(await call({ question: 'Which?', type: 'choice' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^options: /) }],
  });
  expect(await call({ question: 'Now?', timeout_seconds: 0.1 })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('in time') }],
  });

  const progress = [];
  const cancelling = new AbortController();
  const chosen = call(
    { question: 'Which database?', options: ['SQLite', 'PostgreSQL'] },
    { onprogress: (one) => progress.push(one) },
  );
  call({ question: 'Cancelled?' }, { signal: cancelling.signal }).catch(() => {});
  call({ question: 'Left open?' }).catch(() => {});
  const [choice, cancelled, left] = await Promise.all(
    ['Which database?', 'Cancelled?', 'Left open?'].map((prompt) => asking(world, prompt)),
  );
  const { prompt_id, agent } = await choice.get();
  cancelling.abort();
  await closed(cancelled);

  await world.stop('SIGKILL');
  await world.start({ tmux: false });
  await choice.answer({ type: 'choice', value: 2, prompt_id });
  expect((await chosen).content).toEqual([{ type: 'text', text: 'PostgreSQL' }]);
  expect([agent, progress[0]?.message]).toEqual(['some-agent', 'Waiting for an answer in Beckon']);
  await client.close();
  await closed(left);
});
