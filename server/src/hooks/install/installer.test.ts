import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Installer } from './installer.ts';

const THEIRS = '{ "hooks": [{ "type": "command", "command": "say done" }] }';

function scratch(text?, agent = 'claude') {
  const HOME = mkdtempSync(join(tmpdir(), 'beckon-'));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  const home = join(HOME, "Ada's state");
  const installer = new Installer(home, { HOME });
  const target = installer.target(agent);
  const { path } = target;
  mkdirSync(join(path, '..'), { recursive: true });
  if (text !== undefined) writeFileSync(path, text, { mode: 0o640 });
  return {
    HOME,
    home,
    path,
    read: () => readFileSync(path, 'utf8'),
    state: () => installer.status(agent).state,
    install: () => installer.install(installer.planInstall(target)),
    remove: () => installer.remove(installer.planRemoval(target)),
  };
}

const WITH_SETTINGS = {
  plain: '{\n  "model": "opus"\n}\n',
  'one line': '{"model":"opus"}',
  'BOM, CRLF and tabs': '\ufeff{\r\n\t"model": "opus"\r\n}\r\n',
  comments: '// top\n{ // open\n    "model": "opus" // why, and how\n    /* last */\n}\n// end',
  'trailing comma': '{\n  "model": "opus", // why\n}',
  'only a comment': '{\n  // nothing yet\n}',
  'own hooks': `{\n  "hooks": {\n    "Stop": [\n      ${THEIRS} // loud\n    ],\n    "PostToolUse": [${THEIRS}]\n  },\n  "z": 1\n}\n`,
};
const BARE = { empty: '', braces: '{}', 'empty lists': '{ "hooks": { "Stop": [] } }' };

test.for(Object.entries({ ...WITH_SETTINGS, ...BARE }))(
  '%s: installed once, and restored to the byte',
  ([, text]) => {
    const file = scratch(text);
    file.install();
    const installed = file.read();
    expect(file.state()).toBe('installed');
    expect(installed.match(/beckon-hook/g)).toHaveLength(6);
    expect(/(?<!\r)\n/.test(installed) && text.includes('\r')).toBe(false);
    for (const comment of text.match(/\/\/.*/g) ?? []) expect(installed).toContain(comment);
    file.install();
    expect(file.read()).toBe(installed);
    file.remove();
    expect([file.read(), statSync(file.path).mode & 0o777]).toEqual([text, 0o640]);
  },
);

test.for(Object.entries(WITH_SETTINGS))('%s: restored also when the state folder is lost', ([, text]) => {
  const file = scratch(text);
  file.install();
  rmSync(file.home, { recursive: true });
  expect(file.state()).toBe('outdated');
  file.remove();
  expect(file.read()).toBe(text);
});

test('strict JSON stays strict, and what was changed since stays too', () => {
  const file = scratch(WITH_SETTINGS.plain);
  file.install();
  const settings = JSON.parse(file.read());
  settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'say done' });
  writeFileSync(file.path, JSON.stringify({ ...settings, theme: 'dark' }, null, 4));
  file.remove();
  expect(JSON.parse(file.read())).toEqual({
    model: 'opus',
    hooks: { Stop: [JSON.parse(THEIRS)] },
    theme: 'dark',
  });
});

test.for([undefined, '{ "a": 1 }'])('a link stays a link, to %s', (text) => {
  const file = scratch();
  if (text) writeFileSync(join(file.HOME, 'real.json'), text);
  symlinkSync('../real.json', file.path);
  file.install();
  expect(readFileSync(join(file.HOME, 'real.json'), 'utf8')).toContain('beckon-hook');
  file.remove();
  expect(lstatSync(file.path).isSymbolicLink()).toBe(true);
  expect(statSync(file.path, { throwIfNoEntry: false })?.size).toBe(text?.length);
});

test.for([
  ['{\n"a": }', 'line 2: value expected'],
  ['[]', 'expected an object'],
  ['{\n"hooks": []}', 'line 2: expected "hooks" to be an object'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'not in UTF-8'],
])('a file that cannot be read is left alone: %s', ([text, fault]) => {
  const file = scratch(text);
  expect(file.install).toThrow(fault);
  expect(readFileSync(file.path)).toEqual(Buffer.from(text));
});

test("someone else's plugin of the same name is neither replaced nor removed", () => {
  const file = scratch('export const Mine = 1;', 'opencode');
  expect(file.install).toThrow("not Beckon's");
  file.remove();
  expect(file.read()).toBe('export const Mine = 1;');
});
