import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { procReader, psReader } from './process-trees.ts';

const MB = 1024 * 1024;
const HOLDS =
  'globalThis.held = Buffer.alloc(100 * 2 ** 20, 1); console.log(process.pid); setInterval(() => {}, 1000)';
const holder = `'${process.execPath}' -e '${HOLDS}'`;
const hasProc = existsSync('/proc/self/status');
const readers = { ps: () => psReader(process.env), ...(hasProc && { proc: procReader }) };

async function startSession(script) {
  const shell = spawn('sh', ['-c', script], { detached: true });
  onTestFinished(() => void process.kill(-shell.pid, 'SIGKILL'));
  const [printed] = await once(shell.stdout, 'data');
  return { shell, root: shell.pid, pid: Number(printed) };
}

test.for(Object.keys(readers))('%s finds a grandchild and its size, until it ends', async (name) => {
  const read = readers[name]();
  const { root, pid } = await startSession(`(${holder}; true); sleep 60`);
  const find = async () => (await read([root])).get(root).processes.find((one) => one.pid === pid);
  const { bytes } = await find();
  expect([bytes > 100 * MB, bytes < 200 * MB]).toEqual([true, true]);
  expect((await read([root])).get(root).processes.map((one) => one.pid)).not.toContain(process.pid);
  process.kill(pid, 'SIGKILL');
  await expect.poll(find).toBeUndefined();
});

test.runIf(hasProc)('a server whose parent has ended still counts', async () => {
  const { root, pid } = await startSession(`(${holder} &); sleep 60`);
  expect((await procReader()([root])).get(root).processes.map((one) => one.pid)).toContain(pid);
});

test.for(Object.keys(readers))('%s takes up a later child and a later pane, each once', async (name) => {
  const read = readers[name]();
  const first = await startSession('echo 0; read line; sleep 60 & echo 0; wait');
  const sizes = async (...roots) =>
    [...(await read(roots)).values()].map(({ processes }) => processes.length);
  expect(await sizes(first.root)).toEqual([1]);
  first.shell.stdin.write('\n');
  await once(first.shell.stdout, 'data');
  const second = await startSession('echo 0; read line');
  expect(await sizes(first.root)).toEqual([2]);
  expect(await sizes(first.root, second.root)).toEqual([2, 1]);
});
