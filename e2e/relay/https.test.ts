import { once } from 'node:events';
import { get } from 'node:https';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { test } from '../support/test.ts';

const TLS = ['--tls-cert', 'cert.pem', '--tls-key', 'key.pem'];

function certify(world, name, { cert = 'cert.pem', key = 'key.pem' } = {}) {
  const kind = ['-x509', '-nodes', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256'];
  const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name}`];
  return execa('openssl', ['req', ...kind, ...subject, '-out', cert, '-keyout', key], { cwd: world.dir });
}

/** Asks the relay under this name, trusting only the certificate that is in the file now. */
async function health(world, name) {
  const options = { servername: name, headers: { host: name }, ca: world.read('cert.pem'), agent: false };
  const [response] = await once(get(`https://127.0.0.1:${world.port}/health`, options), 'response');
  return response.resume().statusCode;
}

test('the relay serves HTTPS under the name in its certificate, and takes up a renewal', async ({
  world,
}) => {
  await certify(world, 'nuc.test');
  world.write('cert.pem', `\ufeff${world.read('cert.pem').replaceAll('\n', '\r\n')}`);
  await world.start({ flags: TLS });
  await certify(world, 'nuc.test');
  expect(await health(world, 'nuc.test')).toBe(200);
  expect((await world.beckon(['pair'])).stdout).toContain(`Link: https://127.0.0.1:${world.port}/#pair=`);
  expect(world.relayLog).not.toMatch(/plain HTTP|needs HTTPS/);

  world.write('key.pem', 'half written');
  expect(await health(world, 'nuc.test')).toBe(200);
  await expect.poll(() => world.relayLog).toContain('The old certificate stays in use.');
});

test('files that are no certificate and its key stop the start, with the cause', async ({ world }) => {
  await certify(world, 'nuc.test');
  await certify(world, 'other.test', { cert: 'other.pem', key: 'other.key' });
  const complaint = async (...flags) => (await world.beckon(['serve', '--port', '0', ...flags])).stderr;
  expect(await complaint('--tls-cert', 'cert.pem')).toContain('needs its key');
  expect(await complaint('--tls-cert', 'gone.pem', '--tls-key', 'key.pem')).toContain(
    'Cannot read the TLS certificate',
  );
  expect(await complaint('--tls-cert', 'key.pem', '--tls-key', 'cert.pem')).toContain('holds no certificate');
  expect(await complaint('--tls-cert', 'cert.pem', '--tls-key', 'other.key')).toContain('is not that of');
});

test('the start and `beckon pair` name the address that Tailscale serves already', async ({ world }) => {
  const answers = `[ "$1" = serve ] && exec cat '${world.dir}/serve.json'; echo '{"BackendState":"Running"}'`;
  world.write('bin/tailscale', `#!/bin/sh\n${answers}\n`, 0o755);
  await world.start({ env: { PATH: `${join(world.dir, 'bin')}:${process.env.PATH}` } });
  expect(world.relayLog).toContain(`tailscale serve --bg ${world.port}`);

  const Handlers = { '/': { Proxy: `http://127.0.0.1:${world.port}` } };
  world.write(
    'serve.json',
    JSON.stringify({ TCP: { 443: { HTTPS: true } }, Web: { 'nuc.ts.net:443': { Handlers } } }),
  );
  expect((await world.beckon(['pair'])).stdout).toContain('beckon serve --public-url https://nuc.ts.net/');
});
