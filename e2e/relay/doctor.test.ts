import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { selfSigned } from '../support/certificate.ts';
import { consult } from '../support/doctor.ts';
import { startPushService } from '../support/push-service.ts';
import { test } from '../support/test.ts';

async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

test('with no relay, the doctor names each fault and its cure', async ({ world }) => {
  world.write('state/config.yaml', `port: ${await serve()}`);
  world.write('state/push-keys.json', '{');
  chmodSync(world.home, 0o755);
  const { exitCode, ok, of } = await consult(world, { env: { PATH: world.dir } });
  expect({ exitCode, ok }).toEqual({ exitCode: 1, ok: false });
  expect(of('node')).toMatch(/^ok/);
  expect(of('tmux')).toMatch(/^fail: .*Install/);
  expect(of('permissions')).toMatch(/^fail: Other users.*chmod 700/);
  expect(of('relay')).toMatch(/^fail: No relay.*beckon serve/);
  expect(of('port')).toMatch(/^fail: Port \d+ is taken/);
  expect(of('push')).toMatch(/^fail: push-keys.json/);

  world.write('state/config.yaml', 'prot: 1');
  expect((await world.beckon(['doctor'])).stdout).toMatch(/FAIL +settings .*prot.*\n +→ Correct/);
});

test('the doctor tells what is wrong with a proxy, and sends it no token', async ({ world }) => {
  const seen = [];
  let behave = (request, response) =>
    get(world.url + request.url, async (answer) => {
      response.writeHead(answer.statusCode).end(await text(answer));
    });
  const port = await serve((request, response) => {
    seen.push(request.url, request.rawHeaders);
    behave(request, response);
  });
  await world.start({ flags: ['--public-url', `http://127.0.0.1:${port}`] });

  const buffered = await consult(world);
  expect(buffered.of('streaming')).toMatch(/^warn: .*proxy_buffering off.*\nwarn: A WebSocket.*Upgrade/);
  expect(buffered.of('https')).toMatch(/^warn: The address is plain HTTP/);
  expect(buffered.exitCode).toBe(0);
  behave = (_, response) => response.writeHead(302, { location: '/login' }).end();
  expect((await consult(world)).of('address')).toMatch(/^warn: .*asks for a login.*--cookie-file/);
  behave = (_, response) => response.writeHead(502).end();
  expect((await consult(world)).of('address')).toMatch(/^fail: .*cannot reach the relay/);
  expect(JSON.stringify(seen)).not.toContain(JSON.parse(world.read('state/relay.json')).token);

  const { probe } = (await world.api('POST', '/diagnosis')).body;
  expect((await world.api('GET', `/panes?probe=${probe}`, undefined, { 'beckon-token': probe })).status).toBe(
    401,
  );
  expect(
    (await world.api('POST', '/diagnosis', {}, (await world.pair({ scope: 'read' })).headers)).status,
  ).toBe(403);
});

test('the doctor follows HTTPS and streams to the relay, and reports a failed push', async ({ world }) => {
  const service = await startPushService();
  world.write('state/config.yaml', `notify: { push_origins: ["${service.origin}"] }`);
  await world.start();
  const { headers } = await world.pair({ name: 'Phone' });
  const mailbox = service.mailbox();
  mailbox.refusals.push({ status: 403, body: 'BadJwtToken' });
  await world.api('POST', '/push/subscription', mailbox.subscription, headers);
  await world.api('POST', '/push/test', {}, headers);
  await world.stop();
  const { cert, key } = await selfSigned(world, 'localhost');
  await world.start({ flags: ['--tls-cert', cert, '--tls-key', key] });

  expect((await consult(world)).of('https')).toMatch(/^fail: The certificate is not trusted/);
  const { of } = await consult(world, { env: { NODE_EXTRA_CA_CERTS: cert } });
  expect(of('address')).toMatch(/^ok: https:\/\/localhost:\d+\/ leads to this relay/);
  expect(of('https')).toMatch(/^ok/);
  expect(of('streaming')).toMatch(/^ok: .*\nok: /);
  expect(of('push')).toMatch(/^fail: The latest push to "Phone" failed.*BadJwtToken/);
});
