import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { thisMachine } from '../machines/local.ts';
import { Git } from './git.ts';
import { countChanges, LIST_LIMITS, MAX_FILES } from './read-diff.ts';
import { snapshotTree } from './snapshot.ts';
import { readWorkingChanges } from './working-changes.ts';

let home = '';
let repo = '';
const env = () => ({ PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' });
const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
    cwd: repo,
    env: env(),
    stdio: 'pipe',
  });
const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join('');
const changes = (file?: string) => readWorkingChanges(repo, env(), file);
const byPath = async () => Object.fromEntries((await changes()).files.map((file) => [file.path, file]));

function write(files: Record<string, string | Buffer>) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(repo, name)), { recursive: true });
    fs.writeFileSync(join(repo, name), content);
  }
}

function commit(files: Record<string, string | Buffer>) {
  write(files);
  git('add', '--all');
  git('commit', '--message=Start');
}

beforeEach(() => {
  home = fs.mkdtempSync(join(tmpdir(), 'beckon-test-'));
  repo = join(home, 'a "repo": é');
  fs.mkdirSync(repo);
  git('init');
});
afterEach(() => fs.rmSync(home, { recursive: true }));

test('every kind of change is told apart', async () => {
  commit({ edit: 'a\nb\n', gone: 'x\n', old: numbered(20), run: 'r\n', turn: 't\n', png: Buffer.alloc(5) });
  write({ edit: 'a\nc', new: `${numbered(20)}more\n`, empty: '', png: Buffer.alloc(2000), 'in/f': 'f' });
  for (const name of ['gone', 'old', 'turn']) fs.rmSync(join(repo, name));
  fs.symlinkSync('edit', join(repo, 'turn'));
  fs.chmodSync(join(repo, 'run'), 0o755);
  git('-C', 'in', 'init');
  git('-C', 'in', 'commit', '--allow-empty', '--message=Inner');
  git('init', 'unborn');

  expect(await byPath()).toMatchObject({
    edit: {
      status: 'modified',
      added: 1,
      removed: 1,
      patch: expect.stringMatching(/^@@.*\n a\n-b\n\+c\n\\/),
    },
    gone: { status: 'deleted', patch: '@@ -1 +0,0 @@\n-x\n' },
    new: { status: 'renamed', old_path: 'old', added: 1, patch: expect.stringContaining('+more') },
    empty: { status: 'added', patch: '', cut: false, note: 'An empty file.' },
    png: { binary: true, patch: '', cut: false, note: '5 B → 2.0 kB.' },
    run: { patch: '', cut: false, note: 'Made executable.' },
    turn: { note: 'Was a file, is now a symbolic link.', patch: expect.stringMatching(/-t\n.*\n\+edit/) },
    in: { note: 'A submodule.', patch: expect.stringContaining('+Subproject commit') },
  });
  expect((await changes('new')).files).toMatchObject([{ old_path: 'old', added: 1, cut: false }]);
  expect((await changes('in')).files[0]?.patch).toContain('Subproject');
  const runner = new Git(repo, thisMachine(env()));
  fs.rmSync(join(repo, 'unborn'), { recursive: true });
  const counts = await countChanges(runner, { base: 'HEAD', tree: await snapshotTree(runner) });
  expect(counts).toEqual({ files: 8, added: 4, removed: 3 });
});

test('odd names stay names, in a repository with no commit', async () => {
  const names = [
    'a b',
    '"q"',
    'x\ndiff --git a b',
    '--stat',
    'żółć/日本',
    ':(glob)*',
    '*',
    't\tab',
    ':100644',
  ];
  write(Object.fromEntries(names.map((name, at) => [name, `diff --git ${at}\n`])));
  const files = await byPath();
  for (const [at, name] of names.entries()) {
    expect(files[name]?.patch).toBe(`@@ -0,0 +1 @@\n+diff --git ${at}\n`);
  }
  expect((await changes('*')).files).toEqual([files['*']]);
  await expect(changes('../other')).rejects.toMatchObject({ code: 'not_found' });
});

test('Latin-1 and CRLF are readable, and keys are masked on both sides', async () => {
  const body = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC';
  commit({ key: `-----BEGIN ${'PRIVATE'} KEY-----\r\n${body}\r\n${body}\r\n` });
  write({ latin: Buffer.from('café\n', 'latin1'), dos: 'a\r\n', key: `sk-ant-${'a1'.repeat(12)}\n` });
  const { latin, dos, key } = await byPath();
  expect(latin).toMatchObject({ patch: '@@ -0,0 +1 @@\n+café\n', note: 'Not UTF-8: shown as Latin-1.' });
  expect(dos?.patch).toBe('@@ -0,0 +1 @@\n+a\r\n');
  expect(key?.patch).toContain('+sk-ant-•••');
  expect(key?.patch).not.toMatch(/MIIE|a1a1/);
});

test('long files are cut at a line, and come whole when asked for', async () => {
  write({ long: numbered(30_000), short: 's\n', video: '' });
  fs.truncateSync(join(repo, 'video'), 30_000_000);
  const { long, short, video } = await byPath();
  expect(long).toMatchObject({ added: 30_000, cut: true, patch: expect.stringMatching(/\+line \d+\n$/) });
  expect(long?.patch.length).toBeLessThanOrEqual(LIST_LIMITS.bytesPerFile);
  expect(short?.cut).toBe(false);
  expect(video).toMatchObject({ status: 'added', note: '30.0 MB: too large to compare.' });
  const [whole] = (await changes('long')).files;
  expect([whole?.cut, whole?.patch.endsWith('+line 29999\n')]).toEqual([false, true]);
});

test('very many files are counted, and the answer stays within its limit', async () => {
  const content = numbered(300);
  write(Object.fromEntries(Array.from({ length: MAX_FILES + 5 }, (_, at) => [`f${at}`, content])));
  const { counts, files } = await changes();
  expect([counts.files, files.length]).toEqual([MAX_FILES + 5, MAX_FILES]);
  expect(files.map(({ patch }) => patch).join('').length).toBeLessThanOrEqual(LIST_LIMITS.bytesInAll);
  expect(files.at(-1)).toMatchObject({ patch: '', cut: true });
});

test("the user's settings change nothing, no program of theirs runs, and nothing is written", async () => {
  commit({ '.gitattributes': '*.txt diff=own filter=own\n', 'a.txt': 'a\n\nb\n', 'sub/b': 'b\n' });
  write({ 'a.txt': 'a\n\nc\n', 'new.txt': 'n\n' });
  const plain = await changes();

  const spy = join(home, 'post-index-change');
  fs.writeFileSync(spy, `#!/bin/sh\ntouch '${home}/ran'\n`, { mode: 0o755 });
  fs.writeFileSync(join(home, 'attributes'), '* binary\n');
  const programs = ['diff.external', 'diff.own.textconv', 'filter.own.clean', 'core.fsmonitor'];
  const switches = ['diff.noprefix', 'diff.suppressBlankEmpty', 'core.splitIndex', 'filter.own.required'];
  for (const name of programs) git('config', name, spy);
  for (const name of switches) git('config', name, 'true');
  git('config', 'color.ui', 'always');
  git('config', 'core.hooksPath', home);
  git('config', 'core.attributesFile', join(home, 'attributes'));
  const stored = () => [
    fs.readdirSync(join(repo, '.git'), { recursive: true }).sort(),
    fs.readFileSync(join(repo, '.git/index')),
  ];
  const before = stored();

  expect(await readWorkingChanges(join(repo, 'sub'), { ...env(), GIT_DIFF_OPTS: '-u0' })).toEqual(plain);
  expect(stored()).toEqual(before);
  expect(fs.existsSync(join(home, 'ran'))).toBe(false);
});

test('a folder outside git, or one that is gone, is refused', async () => {
  for (const folder of [home, join(home, 'gone')]) {
    await expect(readWorkingChanges(folder, env())).rejects.toMatchObject({ code: 'not_a_repository' });
  }
});
