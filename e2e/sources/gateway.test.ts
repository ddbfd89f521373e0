import { ask, Session } from '@beckon/shared/sdk/index';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { asking } from '../support/asking.ts';
import { listenOverWebSocket } from '../support/streams.ts';
import { World } from '../support/world.ts';

const world = new World();
const local = { home: world.home };
beforeAll(() => world.start({ tmux: false }));
afterAll(() => world.close());

const DEPLOY = { id: 'q', kind: 'yn', text: 'Deploy?' };
const post = (path, body, headers?) => world.api('POST', `/v1/${path}`, body, headers);

const asked = (prompt) => asking(world, prompt);

test("a reporter's token opens the gateway and nothing else", async () => {
  const { stdout: token } = await world.beckon(['pair', '--reporter', '--name', 'CI']);
  const headers = { 'beckon-token': token };
  const { paths } = (await world.api('GET', '/openapi.json')).body;
  const open = [];
  for (const [path, methods] of Object.entries(paths)) {
    for (const method of Object.keys(methods)) {
      const { status, body } = await world.api(
        method.toUpperCase(),
        path.replace(/\{\w+\}/, '1'),
        undefined,
        headers,
      );
      // The conductor's tools and the API proxy know no token but their own.
      const isRefused = body.error?.code === 'report_only' || (status === 401 && path !== '/pairings/redeem');
      if (!isRefused && !path.startsWith('/v1/')) open.push(path);
    }
  }
  expect(open).toEqual(['/health', '/pairings/redeem', '/webhooks/{name}']);
  await expect(listenOverWebSocket(world, '', headers)).rejects.toThrow('403');
  expect((await post('events', { sessionId: 'ci', state: 'IDLE' }, headers)).status).toBe(200);
  const reader = await world.pair({ scope: 'read' });
  expect((await post('events', { sessionId: 'ci', state: 'IDLE' }, reader.headers)).status).toBe(403);
});

test("a token cannot reach another's session, and loses its own when it is revoked", async () => {
  const [mine, other] = [await world.pair({ scope: 'report' }), await world.pair({ scope: 'report' })];
  const { body } = await post('events', { sessionId: 's', state: 'PENDING', prompt: DEPLOY }, mine.headers);
  const pane = world.pane(body.paneId);
  const fetchAs = ({ headers }, wait) =>
    world.api('GET', `/v1/answers?sessionId=s&promptId=q&wait=${wait}`, undefined, headers);
  const ack = { sessionId: 's', event: 'PROMPT_ACK', promptId: 'q', selection: 'yes' };
  expect((await fetchAs(mine, 0)).status).toBe(204);
  const reply = pane.answer({ type: 'confirm', value: true });
  expect((await fetchAs(mine, 20)).body).toEqual({ promptId: 'q', selection: 'yes' });

  expect([(await fetchAs(other, 0)).status, (await post('events', ack, other.headers)).status]).toEqual([
    404, 404,
  ]);
  await post('tasks/done', { taskId: 's' }, other.headers);
  expect((await pane.get()).status).toBe('waiting_input');
  await post('events', ack, mine.headers);
  expect((await reply).body.state).toBe('confirmed');

  await world.api('DELETE', `/devices/${mine.device.id}`);
  expect((await pane.get()).status).toBe('exited');
  const refused = ask({ type: 'confirm', prompt: 'Still there?' }, { url: world.url, token: mine.token });
  await expect(refused).rejects.toMatchObject({ code: 'refused', status: 401 });
});

test('a task is begun, followed and ended', async () => {
  const task = {
    taskId: 't1',
    repoPath: '/src/shop',
    agent: 'aider',
    pid: process.pid,
    startedAt: Date.now(),
  };
  const pane = world.pane((await post('tasks/upsert', task)).body.paneId);
  await post('tasks/state', { taskId: 't1', state: 'WORKING', details: 'Testing', lastEventAt: Date.now() });
  expect(await pane.get()).toMatchObject({
    session: 'shop',
    agent: 'aider',
    status: 'running',
    summary: 'Testing',
  });
  await post('tasks/done', { taskId: 't1', exitCode: 1, lastLines: ['2 failed'] });
  expect(await pane.get()).toMatchObject({ status: 'error', exit_code: 1 });
  expect(await pane.log()).toEqual(['Testing', '2 failed']);
});

test.for([
  [{ sessionId: 'x', state: 'BUSY' }, /^state: .*"WORKING"/],
  [{ state: 'IDLE' }, /^sessionId: /],
  [{ sessionId: 'x', event: 'ACK' }, /^event: .*PROMPT_ACK/],
  [{ sessionId: 'x', state: 'IDLE', lastEventAt: 'soon' }, /^lastEventAt: .*ISO 8601/],
  [{ sessionId: 'x', state: 'PENDING', prompt: { id: 'q', kind: 'menu' } }, /^prompt.choices: a menu needs/],
])('%j is refused by its field', async ([event, message]) => {
  const { status, body } = await post('events', event);
  expect([status, body.error.message]).toEqual([422, expect.stringMatching(message)]);
});

test("a session's questions wait their turn, and one that is given up is withdrawn", async () => {
  const session = new Session(local);
  const controller = new AbortController();
  const first = session
    .ask({ type: 'text', prompt: 'First?', signal: controller.signal })
    .catch((reason) => reason);
  const impatient = session.ask({ type: 'text', prompt: 'Never shown', timeoutMs: 1 });
  const last = session.ask({ type: 'choice', prompt: 'Last?', options: ['2', '1'] });
  await expect(impatient).rejects.toMatchObject({ code: 'timeout' });
  await asked('First?');
  controller.abort('no longer needed');
  expect(await first).toBe('no longer needed');
  const pane = await asked('Last?');
  expect((await pane.answer({ type: 'choice', value: '1' })).body.state).toBe('confirmed');
  expect(await last).toBe('1');

  const cutOff = session.ask({ type: 'confirm', prompt: 'Cut off?' }).catch(({ code }) => code);
  await asked('Cut off?');
  expect([await session.end(), await cutOff]).toEqual([true, 'ended']);
  expect(await pane.log()).not.toContain('Never shown');
});

test('what is reported while the relay is away reaches it afterwards, in order', async () => {
  const session = new Session({ ...local, id: 'patient' });
  await session.report('WORKING', 'Before');
  await world.stop();
  expect(await session.report('WORKING', 'Meanwhile')).toBe(false);
  const answer = session.ask({ type: 'confirm', prompt: 'Back?', connectTimeoutMs: 0 });
  await expect(ask({ type: 'confirm', prompt: 'Anyone?', timeoutMs: 100 }, local)).rejects.toThrow(
    'No relay',
  );
  await world.start({ tmux: false });
  const pane = await asked('Back?');
  await pane.answer({ type: 'confirm', value: false });
  expect(await answer).toBe(false);
  await session.end();
  expect(await pane.log()).toEqual(['Before', 'Meanwhile', 'Back?', 'Answered: Back?']);
});
