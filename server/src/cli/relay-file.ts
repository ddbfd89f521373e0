import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writePrivateFile } from '../config/home.ts';

/** What other commands need to reach the running relay. After a crash it is left, with a token that is void. */
export interface RelayFile {
  readonly url: string;
  readonly token: string;
  readonly pid: number;
}

const pathIn = (home: string) => join(home, 'relay.json');

export function writeRelayFile(home: string, relay: RelayFile): void {
  writePrivateFile(pathIn(home), `${JSON.stringify(relay)}\n`);
}

export function readRelayFile(home: string): RelayFile | undefined {
  try {
    return JSON.parse(readFileSync(pathIn(home), 'utf8'));
  } catch {
    return undefined;
  }
}

export function removeRelayFile(home: string): void {
  rmSync(pathIn(home), { force: true });
}
