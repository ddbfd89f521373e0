import { readFileSync, statSync } from 'node:fs';
import { expandPath } from '../config/home.ts';
import type { WorkspaceSettings } from '../config/workspaces.ts';
import type { Engine } from './engine.ts';

const MAX_BYTES = 64 * 1024;

/** Takes lines of "name base64" from its input, so that no secret is an argument. Other files there are removed. */
const DELIVER = `
set -e; umask 277; cd /run/secrets; kept=/
while read -r name content; do
  rm -f .new; printf %s "$content" | base64 -d >.new; mv -f .new "$name"; kept="$kept$name/"
done
for name in *; do case "$kept" in *"/$name/"*) ;; *) rm -rf -- "$name" ;; esac; done
`;

export function secretFilesOf(name: string, settings: WorkspaceSettings): Record<string, string> {
  return { ...settings.secretFiles, ...settings.onlyFor[name]?.secret_files };
}

/** Byte for byte, since a secret may be a key of many lines. No fault repeats a path: it may be the secret itself. */
export function readSecrets(
  files: Record<string, string>,
  home: string,
): { lines: string[]; faults: string[] } {
  const lines: string[] = [];
  const faults: string[] = [];
  for (const [name, written] of Object.entries(files)) {
    const fault = (cause: string) => faults.push(`The file of the secret ${name} ${cause}.`);
    const path = expandPath(written, home);
    try {
      const stats = statSync(path);
      if (!stats.isFile()) fault('is no plain file');
      else if (stats.size > MAX_BYTES) fault('is larger than 64 KiB');
      else lines.push(`${name} ${readFileSync(path).toString('base64')}\n`);
    } catch (error) {
      const isForbidden = (error as NodeJS.ErrnoException).code === 'EACCES';
      fault(
        isForbidden ? 'may not be read by this user' : `does not exist. A relative path starts in ${home}`,
      );
    }
  }
  return { lines, faults };
}

/** Delivers those that can be read, and gives what is wrong with the others. */
export async function deliverSecrets(
  engine: Engine,
  container: string,
  files: Record<string, string>,
  home: string,
): Promise<string | undefined> {
  const { lines, faults } = readSecrets(files, home);
  await engine
    .run(['exec', '-i', container, 'sh', '-c', DELIVER], lines.join(''))
    .catch((error: Error) => faults.push(`Its secrets could not be written: ${error.message}`));
  return faults.join(' ') || undefined;
}
