import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { readYamlFile } from './config-file.ts';
import { expandPath } from './home.ts';

/** Beside the database, what a state folder holds that cannot be made again. */
const KEPT = [
  'config.yaml',
  'projects.yaml',
  'adapters.yaml',
  'token',
  'push-keys.json',
  'chats.json',
  'hooks',
  'templates',
  'workspaces',
  'workspace-templates',
  'conductor/policy.md',
  'conductor/notes.md',
];

export interface StateFile {
  /** Within the folder. */
  readonly name: string;
  readonly content: Buffer;
  readonly mode: number;
}

/** A link is followed: a copy must hold what it points to. */
export function readStateFiles(
  folder: string,
  names: readonly string[] = [...KEPT, ...namedIn(folder)],
): StateFile[] {
  return names.flatMap((name) => {
    const path = join(folder, name);
    if (!existsSync(path)) return [];
    const stats = statSync(path);
    if (stats.isDirectory())
      return readStateFiles(
        folder,
        readdirSync(path).map((inner) => join(name, inner)),
      );
    return stats.isFile() ? [{ name, content: readFileSync(path), mode: stats.mode & 0o700 }] : [];
  });
}

/** The files in the folder that its settings name, such as a secret. Without them no relay starts. */
function namedIn(folder: string): string[] {
  const pathsIn = (section: unknown, isOfFiles = false): string[] =>
    Object.entries(section ?? {}).flatMap(([key, value]) => {
      if (typeof value === 'object') return pathsIn(value, key === 'secret_files');
      const isPath = isOfFiles || /_file$|^tls_/.test(key);
      return isPath ? [relative(folder, expandPath(String(value), folder))] : [];
    });
  return ['config.yaml', 'projects.yaml'].flatMap((file) => {
    try {
      return pathsIn(readYamlFile(join(folder, file)).content).filter((name) =>
        /^(?!\.\.(?:\/|$))./.test(name),
      );
    } catch {
      return [];
    }
  });
}

export function writeStateFiles(folder: string, files: readonly StateFile[]): void {
  for (const { name, content, mode } of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, name), content, { mode, flush: true });
  }
}

/** A new private folder whose name ends in the time, in UTC, so that names sort by age. */
export function makeDatedFolder(parent: string, prefix: string): string {
  const folder = join(parent, `${prefix}-${new Date().toISOString().replace(/[-:.]/g, '')}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
