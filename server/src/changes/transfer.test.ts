import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { thisMachine } from '../machines/local.ts';
import { Git } from './git.ts';
import { snapshotTree } from './snapshot.ts';
import { bringObjects, sendObjects } from './transfer.ts';

let folder: string;
let outside: Git;
let inside: Git;
let start: string;

beforeEach(async () => {
  folder = mkdtempSync(join(tmpdir(), 'beckon-'));
  const top = new Git(folder, thisMachine({ PATH: process.env.PATH, HOME: folder }));
  await top.script(`git config --global user.name T; git config --global user.email t@example.com
    git init -q outside; git init -q inside; cd outside; echo old >kept; git add .; git commit -qm Begin`);
  [outside, inside] = ['outside', 'inside'].map((name) => top.in(join(folder, name)));
  start = await outside.run('rev-parse', 'HEAD');
  await sendObjects({ from: outside, to: inside, wanted: [start], known: [] });
  await inside.run('reset', '-q', '--hard', start);
});
afterEach(() => rmSync(folder, { recursive: true }));

const bring = (id) => bringObjects({ from: inside, to: outside, wanted: [id], known: [start] });

test('working files cross as a tree', async () => {
  await inside.script('echo new >added');
  const tree = await snapshotTree(inside);
  await bring(tree);
  expect(await outside.run('diff-tree', '-r', '--name-status', start, tree)).toBe('A\tadded');
});

test('an object that is not what its id says is refused', async () => {
  await inside.script('echo harmless >added');
  const tree = await snapshotTree(inside);
  await inside.script(`path() { git hash-object -w --stdin | sed 's,..,.git/objects/&/,'; }
    cp -f "$(echo harmful | path)" "$(echo harmless | path)"`);
  await expect(bring(tree)).rejects.toThrow();
  expect(await outside.ask('cat-file', '-p', `${tree}:added`)).toBeUndefined();
});

test('a tree that would write into .git is refused', async () => {
  const tree =
    await inside.script(`hooks=$(printf '100755 blob %s\\tconfig' "$(echo x | git hash-object -w --stdin)" | git mktree)
    printf '040000 tree %s\\t.git' "$hooks" | git mktree`);
  await expect(bring(tree)).rejects.toThrow(/\.git/);
});

test('what is no id goes onto no command line', async () => {
  await expect(bring('--output=/tmp/x')).rejects.toThrow("in place of an object's id");
});
