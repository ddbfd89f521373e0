import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fromRoot } from './project.js';

/**
 * Does `work` unless the file `stamp` shows that it was done for these very inputs. Their content counts,
 * not their times, which git sets as it pleases. Work that fails or is cut short leaves no stamp.
 */
export function unlessDone(stamp, inputs, work) {
  if (isDone(stamp, inputs)) return;
  const digest = digestOf(inputs);
  const path = fromRoot(stamp);
  rmSync(path, { force: true });
  work();
  writeFileSync(path, digest);
}

export function isDone(stamp, inputs) {
  return existsSync(fromRoot(stamp)) && readFileSync(fromRoot(stamp), 'utf8') === digestOf(inputs);
}

function digestOf(inputs) {
  const hash = createHash('sha256').update(`${process.platform} ${process.arch}`);
  for (const file of inputs.flatMap(filesUnder))
    hash.update(`\0${file}\0`).update(readFileSync(fromRoot(file)));
  return hash.digest('hex');
}

function filesUnder(path) {
  const stats = statSync(fromRoot(path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  return readdirSync(fromRoot(path))
    .filter((name) => name !== 'node_modules' && !name.startsWith('.'))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`));
}
