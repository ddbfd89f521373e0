import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync } from 'node:fs';
import { expect } from 'vitest';
import { leak } from '../fixtures/leaker.ts';
import { startPushService } from '../support/push-service.ts';
import { test } from '../support/test.ts';
import { sh, TOKEN, until } from '../support/world.ts';

const MB = 1024 * 1024;
const asks = sh.ask('TYPE: text', 'PROMPT: Otter plan?') + sh.take + sh.drain;
const jsonLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('a pane above the limit is shown and pushed once, and a plain SIGKILL is no OOM kill', async ({
  world,
}) => {
  const service = await startPushService();
  const notify = `notify: { hold_seconds: 0, push_origins: ["${service.origin}"] }`;
  world.write('state/config.yaml', `${notify}\nmemory: { alert_mb: 100, check_seconds: 0.1 }`);
  await world.start();
  const { headers } = await world.pair({ scope: 'read' });
  const mailbox = service.mailbox();
  await world.api('POST', '/push/subscription', mailbox.subscription, headers);
  await world.api('PATCH', '/push/preferences', { question: false }, headers);

  const pane = await world.open(leak(150) + asks, { session: 'shop' });
  const alerted = await pane.waiting(
    ({ memory_alert, memory_bytes }) => memory_alert && memory_bytes > 150 * MB,
  );
  const { uid, memory_alert: alert } = alerted;
  expect(alerted.memory_bytes).toBeLessThan(250 * MB);
  const pushed = await mailbox.next();
  expect(pushed).toMatchObject({ kind: 'memory', body: alert.text, subjects: [`memory:${uid}`] });
  expect(pushed.open).toContain(`memory:${uid}`);
  expect(pushed).not.toHaveProperty('prompt_id');
  expect((await world.beckon(['status'])).stdout).toMatch(
    /shop.* \d{3} MB .*Memory alert in %1.*limit of 100 MB/s,
  );
  expect(world.relayLog).toContain('"event":"memory_high"');

  await world.stop('SIGKILL');
  await world.start();
  expect((await pane.get()).memory_alert).toEqual(alert);
  await world.api('POST', '/push/test', undefined, headers);
  expect((await mailbox.next()).kind).toBe('test');
  expect((await world.api('DELETE', `${pane.path}/memory-alert`, undefined, headers)).status).toBe(403);
  await world.api('DELETE', `${pane.path}/memory-alert?at=earlier`);
  expect((await pane.get()).memory_alert).toEqual(alert);

  process.kill(Number(world.read('leaker.pid')), 'SIGKILL');
  const after = await pane.when('the memory to be free', ({ memory_bytes }) => memory_bytes < 20 * MB);
  expect(after.memory_alert).toBeUndefined();
});

test('metrics and the audit export need a token that may read, and labels hold no pane text', async ({
  world,
}) => {
  world.write('state/config.yaml', 'memory: { check_seconds: 0.1 }');
  await world.start();
  const pane = await world.open(asks, { session: 'otter' });
  const { prompt_id } = await pane.waiting(({ memory_bytes }) => memory_bytes > 0);
  const { token } = await world.pair({ scope: 'read' });
  const get = (path) => world.api('GET', path, undefined, { authorization: `Bearer ${token}` });
  const waiting = await get('/metrics');
  expect(waiting.headers.get('content-type')).toContain('text/plain; version=0.0.4');
  expect(waiting.body).toContain('beckon_panes{state="waiting"} 1\n');
  expect(waiting.body).toMatch(/^beckon_pane_memory_bytes\{pane="%1",agent=""\} \d+$/m);
  expect(waiting.body).not.toMatch(/otter/i);

  await pane.answer({ type: 'text', value: '=1+1', prompt_id });
  await pane.answer({ type: 'text', value: 'late', prompt_id });
  await get('/metrics');
  const counted = [
    'questions_total 1',
    'replies_total{outcome="typed"} 1',
    'replies_total{outcome="refused"} 1',
  ];
  expect((await get('/metrics')).body.split('\n')).toEqual(
    expect.arrayContaining(counted.map((line) => `beckon_${line}`)),
  );

  const lines = await fetch(`${world.url}/audit/export`, { headers: { 'beckon-token': token } });
  expect(jsonLines(await lines.text())).toEqual((await get('/audit')).body);
  const csv = (await get('/audit/export?format=csv&q=1%2B1')).body.trimEnd().split('\r\n');
  expect(csv).toEqual([expect.stringMatching(/^id,at,device,/), expect.stringContaining(`,"'=1+1",`)]);
  expect((await get('/audit/export?format=xls')).body.error.message).toMatch(/^format: /);
});

test.for([
  ['under systemd', ({ dev, ino }) => ({ JOURNAL_STREAM: `${dev}:${ino}` })],
  ['with log_format json', () => ({ BECKON_LOG_FORMAT: 'json' })],
])('%s, all that is printed is JSON and holds no secret', async ([, envFor], { world }) => {
  world.write('state/adapters.yaml', `${TOKEN}: 1`);
  const journal = openSync(world.write('journal', ''), 'a');
  const env = { ...world.env, ...envFor(fstatSync(journal, { bigint: true })) };
  const stdio = ['ignore', journal, journal];
  world.relay = spawn(process.execPath, [world.bin, 'serve', '--port', '0'], { env, stdio });
  closeSync(journal);
  await until('the start', () => world.read('journal').includes('"started"'));
  world.relay.kill('SIGTERM');
  await once(world.relay, 'exit');

  const entries = jsonLines(world.read('journal'));
  expect(entries.map(({ event }) => event)).toEqual(['warning', 'source', 'started', 'stopped']);
  expect(entries[0]).toMatchObject({ level: 'warn', message: expect.stringContaining('[secret]') });
  expect(world.read('journal')).not.toMatch(new RegExp(`${TOKEN}|#pair=|Code: `));
});

test("a shell that has only inherited a service's variables still gets its pairing", async ({ world }) => {
  await world.start({ env: { JOURNAL_STREAM: '8:1', SYSTEMD_EXEC_PID: '1', XPC_SERVICE_NAME: 'Terminal' } });
  expect(world.relayLog).toContain(`  Link: ${world.url}/#pair=`);
});
