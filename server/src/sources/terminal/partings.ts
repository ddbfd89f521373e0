import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Parting, partingSchema } from './messages.ts';
import { partingsFolder } from './wire.ts';

/** Hands over what proxies have left behind, oldest first, and removes each once it is taken. */
export function collectPartings(home: string, take: (parting: Parting) => void): void {
  const folder = partingsFolder(home);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  for (const name of names.sort()) {
    const parting = read(join(folder, name));
    if (parting) take(parting);
    rmSync(join(folder, name), { force: true });
  }
}

function read(path: string): Parting | undefined {
  try {
    return partingSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}
