import { constants } from 'node:fs';
import { type FileHandle, lstat, open, readdir } from 'node:fs/promises';

export interface FoundFile {
  readonly path: string;
  readonly modifiedAt: number;
}

export interface FileStats {
  readonly size: number;
  readonly ino: number;
  readonly mtimeMs: number;
}

/** Opens a plain file only: no link is followed, and a pipe in a transcript's place cannot hang the relay. */
export async function withFile<Result>(
  path: string,
  use: (file: FileHandle, stats: FileStats) => Promise<Result>,
): Promise<Result | undefined> {
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const file = await open(path, flags).catch(() => undefined);
  if (!file) return undefined;
  try {
    const stats = await file.stat();
    return stats.isFile() ? await use(file, stats) : undefined;
  } finally {
    await file.close();
  }
}

export async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** Empty when it cannot be read. */
export async function readStart(path: string, most: number): Promise<string> {
  const bytes = await withFile(path, (file, { size }) => readBytes(file, 0, Math.min(size, most)));
  return bytes?.toString() ?? '';
}

export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

/** Those of the paths that are plain files, last written first. */
export async function newestFirst(paths: readonly string[]): Promise<FoundFile[]> {
  const found = await Promise.all(
    paths.map(async (path) => {
      const stats = await lstat(path).catch(() => undefined);
      return stats?.isFile() ? [{ path, modifiedAt: stats.mtimeMs }] : [];
    }),
  );
  return found.flat().sort((a, b) => b.modifiedAt - a.modifiedAt);
}
