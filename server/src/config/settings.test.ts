import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { loadSettings } from './settings.ts';

const home = mkdtempSync(join(tmpdir(), 'beckon-'));
afterAll(() => rmSync(home, { recursive: true }));

function load(yaml, flags = {}, env = {}) {
  writeFileSync(join(home, 'config.yaml'), yaml);
  return loadSettings(flags, { BECKON_HOME: home, ...env });
}

const CLEAN = `port: 8080
read_only: true
public_url: https://nuc.example.net/beckon/
ignore: [private-*, 007]
logs:
  keep: 12h
  max_mb_per_pane: 5
sources:
  - { name: lab, socket: ~/lab.sock }
`;

describe('config.yaml', () => {
  test('is read', () => {
    expect(load(CLEAN)).toMatchObject({
      port: 8080,
      readOnly: true,
      publicUrl: 'https://nuc.example.net/beckon/',
      ignore: ['private-*', '007'],
      logs: { keepMs: 12 * 3_600_000, maxBytesPerPane: 5 * 2 ** 20, maxBytesTotal: 2 ** 30 },
      servers: [{ name: 'local' }, { name: 'lab', socket: join(homedir(), 'lab.sock') }],
    });
  });

  test.for([
    ['a byte order mark', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['quoted numbers', CLEAN.replace('8080', '"8080"').replace(': 5', ": '5'")],
    ['other spellings', CLEAN.replace('true', 'Yes').replace('12h', '12 hours').replace('beckon/', 'beckon')],
    ['comments and empty keys', `---\n# mine\n${CLEAN}host: ~\nallowed_hosts: # none yet\n`],
  ])('reads the same with %s', ([, yaml]) => {
    expect(load(yaml)).toEqual(load(CLEAN));
  });

  test.for(['', '\n', '# nothing yet\n', '---\n', 'logs:\n'])('%j sets nothing', (yaml) => {
    expect(load(yaml)).toEqual({ ...loadSettings({}, { BECKON_HOME: join(home, 'absent') }), home });
  });

  test('keep: none stores no output', () => {
    expect(load('logs: { keep: none }').logs.keepMs).toBeNull();
  });

  test.for([
    ['\nlogs:\n  kep: 1d', 'line 3: logs.kep: no such setting. Did you mean "keep"?'],
    ['readOnly: true', 'line 1: readOnly: no such setting. Did you mean "read_only"?'],
    ['\nport: http', 'line 2: port: expected a port from 0 to 65535, but got "http"'],
    ['logs: { keep: 14 }', 'line 1: logs.keep: expected a time such as 12h or 14d'],
    ['public_url: nuc.lan:4380', 'line 1: public_url: expected an address such as https://'],
    ['allowed_hosts:\n  - a\n  - https://b', 'line 3: allowed_hosts[1]: expected a host name'],
    ['ignore: a, b', 'line 1: ignore: expected a list'],
    ['\nignore: [*-private]', 'line 2: put "*-private" in quotes'],
    ['port: 1\nport: 2', 'line 2: this key is given twice'],
    ['memory.alert_mb: 200', 'no such setting. Write it as memory: { alert_mb: … }'],
    ['alert_mb: 200', 'no such setting. Write it as memory: { alert_mb: … }'],
    ['logs:\n\tkeep: 1d', 'line 2: not valid YAML. Tabs are not allowed'],
    ['port=80', 'line 1: expected settings in the form "key: value"'],
    ['sources:\n  - name: lab', 'line 2: sources[0].socket: expected the path'],
    ['sources: [{ name: a, exec: docker exec -it box }]', 'sources[0].exec: leave out -t'],
    ['sources: [{ name: a, exec: kubectl exec -i pod }]', 'sources[0].exec: end it with "--"'],
    ['sources: [{ name: a, exec: ssh -o "A b" lab }]', 'sources[0].exec: expected a command as a list'],
    ['sources: [{ name: a, exec: [] }]', 'sources[0].exec: expected a command'],
    ['sources: [{ name: a, exec: ssh a, socket: ~/t }]', 'sources[0].socket: expected a path that starts'],
    ['sources: [{ name: a, exec: ssh a, label: b }]', 'sources[0].label: give either'],
    ['sources: [{ name: a, exec: ssh a, user: b }]', 'sources[0].user: it goes with label'],
    ['sources: [{ name: a, exec: ssh a }, { name: b, exec: ssh a }]', 'this server is given twice'],
    ['sources: [{ name: a, socket: /a }, { name: a, exec: ssh a }]', 'the name "a" is given twice'],
    ['sources: [{ name: gateway, socket: /a }]', 'sources[0].name: the name "gateway" is reserved'],
    ['token_file: absent', 'line 1: token_file: there is no such file'],
  ])('%j is refused', ([yaml, message]) => {
    expect(() => load(yaml)).toThrow(message);
  });

  test('a token that is refused is not repeated', () => {
    expect(() => load('token: hunter2')).toThrow(/^(?!.*hunter2).*at least 16 characters/);
  });

  test('a server behind `exec` is not looked for on this machine', () => {
    const { servers, remotes } = load('sources: [{ name: lab, exec: [ssh, lab], socket: /run/tmux.sock }]');
    expect(servers).toEqual([{ name: 'local' }]);
    expect(remotes).toEqual([{ name: 'lab', exec: ['ssh', 'lab'], socket: '/run/tmux.sock' }]);
  });

  test('a command may be written as a line, and containers are found with docker unless another is named', () => {
    const sources = 'sources:\n  - name: box\n    exec: ssh -p 2222  lab\n  - name: dev\n    label: team=web';
    expect(load(sources).remotes).toEqual([
      { name: 'box', exec: ['ssh', '-p', '2222', 'lab'] },
      { name: 'dev', label: 'team=web', engine: ['docker'] },
    ]);
  });
});

test('flags beat the environment, which beats the file', () => {
  expect(load('port: 1', { port: '3' }, { BECKON_PORT: '2' }).port).toBe(3);
  expect(load('port: 1', {}, { BECKON_PORT: '2' }).port).toBe(2);
  expect(load('port: 1', {}, { BECKON_PORT: '' }).port).toBe(1);
  expect(() => load('', { port: '-1' })).toThrow('--port: expected a port');
  expect(() => load('', {}, { BECKON_READ_ONLY: 'maybe' })).toThrow(
    'BECKON_READ_ONLY: expected true or false',
  );
});

test('the token can come from a file, and stays as written', () => {
  writeFileSync(join(home, 'secret'), '\ufefffrom-a-file-0123456789\r\n');
  expect(load('token_file: secret').token).toBe('from-a-file-0123456789');
  expect(load('token_file: secret', {}, { BECKON_TOKEN: 'x'.repeat(16) }).token).toBe('x'.repeat(16));
  expect(load('token: 01234567890123456789').token).toBe('01234567890123456789');
});

describe('--tmux-socket', () => {
  const servers = (...tmuxSocket) => load('', { tmuxSocket }).servers;

  test('replaces the default server', () => {
    expect(servers('/run/a=b', 'lab=~/b')).toEqual([
      { name: 'local', socket: '/run/a=b' },
      { name: 'lab', socket: join(homedir(), 'b') },
    ]);
    expect(load(CLEAN, { demo: true }).servers).toEqual([]);
  });

  test.for([
    [['/a', '/b'], 'only one socket can go unnamed'],
    [['x=/a', 'x=/b'], 'the name "x" is given twice'],
    [['x=/a', 'y=/a'], 'the socket /a is given twice'],
    [['terminal=/a'], 'is reserved'],
    [['a:b=/a'], 'expected a name'],
    [['x='], 'expected the path'],
  ])('%j is refused', ([flags, message]) => {
    expect(() => servers(...flags)).toThrow(message);
  });
});
