import { closeSync, openSync, readSync } from 'node:fs';

/** One buffer for all reads, so that a round leaves little to collect. /proc/vmstat is the longest, at 4 kB. */
const buffer = Buffer.allocUnsafe(16 * 1024);

/** Reads a small file of /proc or /sys. One that is gone, or not ours to read, is empty. */
export function readSystemFile(path: string): string {
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    return buffer.toString('utf8', 0, readSync(file, buffer));
  } catch {
    return '';
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
