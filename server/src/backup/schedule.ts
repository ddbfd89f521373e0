import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { writePrivateFile } from '../config/home.ts';

const LOOK_EVERY_MS = 60_000;
const RETRY_MS = 60 * 60_000;

interface Schedule {
  readonly home: string;
  readonly everyMs: number;
  /** The database is empty, perhaps after a loss. A backup of it would push out the one that is needed. */
  readonly isNew: boolean;
  /** The script of the `beckon` command. */
  readonly command: string;
  readonly warn: (message: string) => void;
}

/** Runs `beckon backup` when one is due. It is a process of its own, so that no question waits for a copy. */
export function scheduleBackups({ home, everyMs, isNew, command, warn }: Schedule): () => void {
  const stamp = join(home, 'last-backup');
  const stopping = new AbortController();
  let notBefore = 0;
  const noteTime = (): void => writePrivateFile(stamp, `${new Date().toISOString()}\n`);
  if (isNew) noteTime();

  const look = async (): Promise<void> => {
    const age = Date.now() - lastBackupAt(stamp);
    // One that lies ahead was made under a wrong clock.
    if ((age >= 0 && age < everyMs) || performance.now() < notBefore) return;
    notBefore = Number.POSITIVE_INFINITY;
    const options = { env: { BECKON_HOME: home }, cancelSignal: stopping.signal, stdin: 'ignore' } as const;
    try {
      await execa(process.execPath, [command, 'backup'], options);
      noteTime();
      notBefore = 0;
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      if (!stopping.signal.aborted)
        warn(`The scheduled backup failed, and is tried again in an hour. ${stderr || message}`);
      notBefore = performance.now() + RETRY_MS;
    }
  };

  const timer = setInterval(look, LOOK_EVERY_MS);
  void look();
  return () => {
    clearInterval(timer);
    stopping.abort();
  };
}

function lastBackupAt(stamp: string): number {
  try {
    return Date.parse(readFileSync(stamp, 'utf8').trim()) || 0;
  } catch {
    return 0;
  }
}
