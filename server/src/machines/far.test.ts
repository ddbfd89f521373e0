import { mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { FarMachine } from './far.ts';
import { thisMachine } from './local.ts';
import { NOT_FOUND, OutOfReach } from './machine.ts';

const home = mkdtempSync(join(tmpdir(), 'beckon-'));
afterAll(() => rmSync(home, { recursive: true }));
const behind = (...prefix) => new FarMachine({ workspace: 'box', home, prefix: () => prefix }, process.env);

describe.for([
  ['here', thisMachine(process.env)],
  ['far', behind('env')],
])('%s', ([name, machine]) => {
  const { files } = machine;
  const folder = join(home, name, `a 'b' $c`);

  test('a file is written privately, read up to a limit and removed', async () => {
    const path = join(folder, '-é');
    await files.write(path, 'één\r\n\n');
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(String(await files.read(path, 100))).toBe('één\r\n\n');
    expect(String(await files.read(path, 2))).toBe('é');
    expect(await files.list(folder)).toEqual(['-é']);
    expect([await files.isFolder(folder), await files.isFolder(path)]).toEqual([true, false]);
    symlinkSync(path, join(folder, 'link'));
    expect(await files.read(join(folder, 'link'), 100)).toBeUndefined();
    await files.remove(folder);
    expect([await files.exists(path), await files.list(folder)]).toEqual([false, []]);
  });

  test('a command gives its own exit code and words', async () => {
    const script = 'cat; echo "$1" >&2; exit 3';
    const ran = await machine.run(['sh', '-c', script, 'sh', `"$x';`], { input: 'in\n' });
    expect(ran).toEqual({ exitCode: 3, stdout: 'in', stderr: `"$x';` });
    expect((await machine.run(['no-such-program'])).exitCode).toBe(NOT_FOUND);
  });
});

test('a prefix that fails is never taken for the answer "no"', async () => {
  const stopped = behind('sh', '-c', 'echo "container is not running" >&2; exit 1');
  const asking = stopped.files.exists(home);
  await expect(asking).rejects.toThrow(OutOfReach);
  await expect(asking).rejects.toThrow('The workspace box does not answer: container is not running');
});
