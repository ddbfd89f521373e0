import { expect, test } from 'vitest';
import { workspaceSettings } from '../config/workspaces.ts';
import { afterKill, afterMeasuring } from './alerts.ts';
import { allowedDomainsOf } from './blueprint.ts';
import { freeNetwork } from './new-record.ts';
import { runTethered } from './tether.ts';
import { isEscapable } from './tools.ts';

test('runc is flagged up to the release that mended its line', () => {
  const flagged = ['1.1.5+ds1', '1.2.7', '1.0.0~rc93', '1.3.2', '1.4.0-rc.2'];
  const mended = ['1.2.8', '1.2.10', '1.3.3', '1.4.0-rc.3', '1.4.0', '2.0.0'];
  expect([...flagged, ...mended].filter(isEscapable)).toEqual(flagged);
});

test('a domain that another covers is left out', () => {
  const allowedDomains = ['a.com', '.a.com', '.x.a.com', 'nota.com', 'b.com', 'b.com'];
  expect(allowedDomainsOf({ name: 'api', allowedDomains }, workspaceSettings())).toEqual([
    '.a.com',
    'nota.com',
    'b.com',
  ]);
});

test("a new workspace's addresses are in no network of the engine or of another workspace", () => {
  const networks = (...subnets) => [
    { IPAM: { Config: null } },
    { IPAM: { Config: subnets.map((Subnet) => ({ Subnet })) } },
  ];
  const some = networks('10.213.0.128/25', '10.213.2.0/23', 'fd00::/64');
  expect(freeNetwork('10.213.0.0/16', some, [{ network: '10.213.1' }])).toBe('10.213.4');
  expect(() => freeNetwork('10.213.0.0/16', networks('10.0.0.0/8'), [])).toThrow('workspaces.subnet');
});

test('a use that hovers at 80% alerts once, and kills in a row are one piece of news', () => {
  const record = { limits: { memory_bytes: 100 }, alerts: [] };
  const isNews = (change) => Boolean(Object.assign(record, change?.patch) && change?.news);
  expect([79, 80, 75, 85, 60, 90].filter((used) => isNews(afterMeasuring(record, used)))).toEqual([80, 90]);
  const killedAt = (seconds) => afterKill(record, `${1_700_000_000 + seconds}000000000`);
  expect([0, 0, 5, 70, 0].filter((seconds) => isNews(killedAt(seconds)))).toEqual([0, 70]);
});

test('a tethered command gives its status, and is ended with its children', async () => {
  const end = new AbortController();
  const options = { env: process.env, signal: end.signal, onLine: () => {} };
  expect(await runTethered(['sh', '-c', 'exit 3'], options)).toBe(3);
  expect(await runTethered(['no-such-program'], options)).toBe(127);
  // The child holds the output open, so the command counts as ended only once that is gone too.
  const script = 'sleep 900 & echo started; wait';
  expect(await runTethered(['sh', '-c', script], { ...options, onLine: () => end.abort() })).not.toBe(0);
});
