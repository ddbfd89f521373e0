import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';

const HASHED_NAME = /-[\w-]{8}\.\w+(\.br|\.gz)?$/;
const COMPRESSIBLE = /\.(html|js|css|svg|json|webmanifest)$/;

/** A relay or a page from before the build may still ask for one of its own chunks. */
const KEEP_REPLACED_MS = 60 * 60 * 1000;

export function filesIn(folder) {
  return readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
}

export function precompress(folder) {
  for (const name of filesIn(folder).filter((file) => COMPRESSIBLE.test(file))) {
    const content = readFileSync(join(folder, name));
    writeFileSync(join(folder, `${name}.gz`), gzipSync(content, { level: 9 }));
    writeFileSync(join(folder, `${name}.br`), brotliCompressSync(content));
  }
}

/**
 * Moves a finished build into place so that a reader always finds a whole one: each file by a rename,
 * and those with a hash in their name before the entry files that refer to them.
 */
export function publish(staging, target, { clean }) {
  const fresh = filesIn(staging);
  const chunks = fresh.filter((name) => HASHED_NAME.test(name));
  const entries = fresh.filter((name) => !HASHED_NAME.test(name));
  for (const name of [...chunks, ...entries]) {
    mkdirSync(dirname(join(target, name)), { recursive: true });
    renameSync(join(staging, name), join(target, name));
  }
  removeReplaced(target, fresh, clean ? Infinity : Date.now() - KEEP_REPLACED_MS);
}

function removeReplaced(target, fresh, builtBefore) {
  for (const name of readdirSync(target, { recursive: true })) {
    const stats = statSync(join(target, name), { throwIfNoEntry: false });
    if (stats?.isFile() && !fresh.includes(name) && stats.mtimeMs < builtBefore) {
      rmSync(join(target, name), { force: true });
    }
  }
}
