import { execa } from 'execa';

const TAG = 'beckon';

export interface Repository {
  readonly address: string;
  /** Without it, restic looks for its own variables, or asks. */
  readonly passwordFile: string | undefined;
}

/** Stores a folder's content, and gives the snapshot's id. With `keep`, this host's older ones go. */
export async function storeInRestic(
  repository: Repository,
  folder: string,
  keep: number | undefined,
): Promise<string> {
  const output = await restic(repository, ['backup', '--tag', TAG, '--json', '--quiet', '.'], folder);
  if (keep !== undefined) {
    // The repository may hold other backups, which carry no such tag.
    await restic(repository, [
      'forget',
      '--tag',
      TAG,
      '--group-by',
      'host',
      '--keep-last',
      String(keep),
      '--prune',
    ]);
  }
  return /"snapshot_id":"(\w{8})/.exec(output)?.[1] ?? 'latest';
}

export async function fetchFromRestic(
  repository: Repository,
  snapshot: string,
  folder: string,
): Promise<void> {
  await restic(repository, ['restore', '--tag', TAG, '--target', folder, '--', snapshot]);
}

/** The address goes by the environment, since it may hold a password. */
async function restic({ address, passwordFile }: Repository, args: string[], cwd?: string): Promise<string> {
  const env = { RESTIC_REPOSITORY: address, ...(passwordFile && { RESTIC_PASSWORD_FILE: passwordFile }) };
  const hasPassword =
    passwordFile ?? ['', '_FILE', '_COMMAND'].some((end) => process.env[`RESTIC_PASSWORD${end}`]);
  if (!hasPassword) {
    throw new Error(
      "restic needs the repository's password: set backup.password_file in config.yaml, or RESTIC_PASSWORD.",
    );
  }
  const result = await execa('restic', args, { cwd, env, stdin: 'ignore', reject: false });
  if (result.code === 'ENOENT') throw new Error('restic is not installed, or not on PATH.');
  if (!result.failed) return result.stdout;
  const isMissing = /Is there a repository/.test(result.stderr);
  throw new Error(
    `restic failed: ${result.stderr.trim()}${isMissing ? '\n`restic init` makes a new repository.' : ''}`,
  );
}
