import { expect, test } from 'vitest';
import { tailscaleWay } from './tailscale.ts';

const HOST = 'nuc.tail1234.ts.net';
const RUNNING = { BackendState: 'Running', Self: { DNSName: `${HOST}.` }, CertDomains: [HOST] };

const serving = (target, { port = 443, mount = '/', HTTPS = true } = {}) => ({
  TCP: { [port]: { HTTPS } },
  Web: { [`${HOST}:${port}`]: { Handlers: { [mount]: { Proxy: target } } } },
});
const way = (status, serve = {}) =>
  tailscaleWay({ status: JSON.stringify(status), serve: JSON.stringify(serve) }, 4380);

test.each([
  [serving('http://127.0.0.1:4380'), `https://${HOST}/`],
  [serving('localhost:4380', { port: 8443, mount: '/beckon' }), `https://${HOST}:8443/beckon/`],
  [{ Foreground: { session: serving('4380') } }, `https://${HOST}/`],
])('an address that leads to the relay is found', (serve, url) => {
  expect(way(RUNNING, serve)).toMatchObject({
    state: 'serving',
    commands: [`beckon serve --public-url ${url}`],
  });
});

test.each([
  serving('http://127.0.0.1:3000'),
  serving('http://other.lan:4380'),
  serving('4380', { HTTPS: false }),
  serving('4380', { mount: '/$(reboot)' }),
])('what is served already is neither taken for the relay nor replaced', (serve) => {
  expect(way(RUNNING, serve).commands).toEqual([
    'tailscale serve --bg --https=8443 4380',
    `beckon serve --public-url https://${HOST}:8443/`,
  ]);
});

test('a Funnel is called public', () => {
  const funnel = { ...serving('4380'), AllowFunnel: { [`${HOST}:443`]: true } };
  expect(way(RUNNING, funnel).note).toContain('the whole internet');
});

test('it says what is still missing', () => {
  expect(way({ ...RUNNING, CertDomains: null }).note).toContain('Switch on HTTPS certificates');
  expect(way({ BackendState: 'NeedsLogin', Self: { DNSName: '' } }).commands[0]).toBe('tailscale up');
  expect(tailscaleWay({ status: 'failed to connect', serve: '' }, 4380).note).toContain('not connected');
  expect(tailscaleWay({ status: undefined, serve: undefined }, 4380).state).toBe('missing');
});
