import { expandPath } from './home.ts';
import type { Config } from './schema.ts';

export interface BackupSettings {
  readonly folder: string | undefined;
  readonly restic: string | undefined;
  readonly passwordFile: string | undefined;
  /** Undefined for no schedule. */
  readonly everyMs: number | undefined;
  readonly keep: number;
}

export function backupSettings(
  { to, restic, password_file, every, keep = 7 }: Config['backup'] = {},
  home: string,
): BackupSettings {
  return {
    folder: to && expandPath(to, home),
    restic: restic && resticAddress(restic, home),
    passwordFile: password_file && expandPath(password_file, home),
    everyMs: every ?? undefined,
    keep,
  };
}

/** A repository is a path, unless it starts with a kind such as `sftp:`. */
export function resticAddress(written: string, base: string): string {
  return /^[a-z0-9]+:/.test(written) ? written : expandPath(written, base);
}
