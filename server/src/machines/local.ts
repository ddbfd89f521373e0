import { existsSync } from 'node:fs';
import { lstat, mkdir, open, readdir, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { writePrivateFile } from '../config/home.ts';
import type { Files, Machine } from './machine.ts';
import { runHere } from './run.ts';

const files: Files = {
  exists: async (path) => existsSync(path),
  isFolder: async (path) => (await stat(path).catch(() => undefined))?.isDirectory() === true,
  list: async (folder) => (existsSync(folder) ? readdir(folder) : []),
  async read(path, maxBytes) {
    const stats = await lstat(path).catch(() => undefined);
    if (!stats?.isFile()) return undefined;
    const file = await open(path);
    try {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(Math.min(stats.size, maxBytes)) });
      return buffer.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  },
  async makeFolder(path) {
    await mkdir(path, { recursive: true });
  },
  async write(path, content) {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    writePrivateFile(path, content);
  },
  remove: (path) => rm(path, { recursive: true, force: true }),
};

export function thisMachine(env: NodeJS.ProcessEnv, stateFolder = ''): Machine {
  return {
    workspace: undefined,
    home: homedir(),
    stateFolder,
    env,
    files,
    run: (argv, options) => runHere(argv, { env, ...options }),
    reach: (argv) => argv,
  };
}
