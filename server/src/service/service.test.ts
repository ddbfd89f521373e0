import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installedHome } from './installed.ts';
import { describeLaunch } from './launch.ts';
import { launchd } from './launchd.ts';
import { systemd } from './systemd.ts';

const ODD = '/a b/%h/$HOME/"q"\\/<&amp;>';
const launch = { command: [`${ODD}/node`, 'serve'], env: { BECKON_HOME: ODD } };

test('a unit keeps odd paths as text, and stops the relay alone', () => {
  const unit = systemd({}).render(launch);
  expect(unit).toContain(String.raw`"beckon" "/a b/%%h/$$HOME/\"q\"\\/<&amp;>/node" "serve"`);
  expect(unit).toContain(String.raw`Environment="BECKON_HOME=/a b/%%h/$HOME/\"q\"\\/<&amp;>"`);
  expect(unit).toMatch(/^KillMode=process$/m);
  expect(systemd({}).homeIn(unit)).toBe(ODD);
});

test('so does a launchd agent', () => {
  const plist = launchd().render(launch);
  expect(plist).toContain('<string>/a b/%h/$HOME/"q"\\/&lt;&amp;amp;&gt;/node</string>');
  expect(plist).toContain('<key>AbandonProcessGroup</key><true/>');
  expect(launchd().homeIn(plist)).toBe(ODD);
});

test('a launch depends on no folder, and takes only the variables that the relay needs', () => {
  const shell = {
    PATH: '/bin:.::/bin:/opt',
    BECKON_HOME: 'state',
    BECKON_TOKEN_FILE: 't',
    DOCKER_HOST: 'ssh://lab',
    API_KEY: 'k',
    TMUX: 's',
  };
  const { command, env } = describeLaunch({ tmuxSocket: ['work=sock'], readOnly: true }, shell);
  expect(env).toEqual({
    PATH: '/bin:/opt',
    BECKON_HOME: resolve('state'),
    BECKON_TOKEN_FILE: resolve('t'),
    DOCKER_HOST: 'ssh://lab',
  });
  expect(command.slice(2)).toEqual(['serve', '--tmux-socket', `work=${resolve('sock')}`, '--read-only']);
});

test('a secret and a line break are refused', () => {
  expect(() => describeLaunch({}, { BECKON_TOKEN: 'x'.repeat(20) })).toThrow('BECKON_TOKEN_FILE');
  expect(() => describeLaunch({}, { PATH: '/bin\nExecStartPre=/x' })).toThrow('control character');
});

test('a unit that the user wrote is left alone', () => {
  const folder = mkdtempSync(join(tmpdir(), 'beckon-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const manager = systemd({ XDG_CONFIG_HOME: folder });
  expect(installedHome(manager)).toBeUndefined();
  mkdirSync(dirname(manager.file), { recursive: true });
  writeFileSync(manager.file, '[Service]\nEnvironment="BECKON_HOME=/srv"\n');
  expect(() => installedHome(manager)).toThrow('not written by Beckon');
});
