import { copyFile, lstat, mkdir, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Diff, DiffFile } from '@beckon/shared/protocol/diff';
import { thisMachine } from '../machines/local.ts';
import { RelayError } from '../relay-error.ts';
import { Git, GitError } from './git.ts';
import { describeSize } from './notes.ts';
import { readDiff } from './read-diff.ts';

/** Changed files are copied to a scratch folder to be compared, so these bound its size. */
const MAX_CHANGED_FILES = 20_000;
const MAX_FILE_BYTES = 20_000_000;
const MAX_TOTAL_BYTES = 500_000_000;

/** With these git runs no other program, and writes nothing beside the index that it is given. */
const INERT = {
  'core.fsmonitor': 'false',
  'core.hooksPath': '/dev/null',
  'core.splitIndex': 'false',
  'core.safecrlf': 'false',
  'core.looseCompression': '1',
};

/** The files of a folder's repository against HEAD, untracked ones too. The repository is only read. */
export async function readWorkingChanges(cwd: string, env: NodeJS.ProcessEnv, file?: string): Promise<Diff> {
  const scratch = await mkdtemp(join(tmpdir(), 'beckon-changes-'));
  try {
    const git = await setAside(await openRepository(cwd, env), scratch);
    const head = await git.ask('rev-parse', '--verify', '--quiet', 'HEAD^{tree}');
    const base = head ?? (await git.run('hash-object', '-t', 'tree', '/dev/null'));
    const huge = await findHugeFiles(git);
    const leftOut = huge.map(({ path }) => `:(exclude,literal)${path}`);
    // Exit 1 is for a file that cannot be read, or an inner repository with no commit. The rest is added.
    const added = await git.attempt('add', '--all', '--ignore-errors', '--', '.', ...leftOut);
    if (added.exitCode > 1) throw new GitError(added.stderr.trim().slice(-1000));

    const diff = await readDiff(git, { base, tree: await git.run('write-tree') }, { file });
    const unlisted = huge.filter(({ path }) => !diff.files.some((listed) => listed.path === path));
    if (file !== undefined) return diff;
    const counts = { ...diff.counts, files: diff.counts.files + unlisted.length };
    return { ...diff, counts, files: [...diff.files, ...unlisted] };
  } catch (error) {
    throw error instanceof GitError ? new RelayError('not_a_repository', error.message) : error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function openRepository(cwd: string, env: NodeJS.ProcessEnv): Promise<Git> {
  const git = new Git(cwd, thisMachine(env));
  const { exitCode, stdout, stderr } = await git.attempt('rev-parse', '--show-toplevel');
  if (exitCode === 0) return git.in(stdout);
  const reason = /not a git repository/.test(stderr) ? '' : ` Git says: ${stderr.trim().slice(0, 500)}`;
  throw new RelayError('not_a_repository', `${cwd} is not in a git repository.${reason}`);
}

/** A git whose index and new objects lie in the scratch folder. */
async function setAside(git: Git, scratch: string): Promise<Git> {
  const pathOf = async (name: string): Promise<string> =>
    resolve(git.cwd, await git.run('rev-parse', '--git-path', name));
  const [index, objects, filters = ''] = await Promise.all([
    pathOf('index'),
    pathOf('objects'),
    git.ask('config', '--name-only', '--get-regexp', '^filter\\..*\\.(clean|process|required)$'),
  ]);
  await copyIndex(index, join(scratch, 'index'));
  await mkdir(join(scratch, 'objects'));

  const withoutFilters = filters.split('\n').flatMap((name) => (name ? [[name, '']] : []));
  const settings = [...Object.entries(INERT), ...withoutFilters];
  const inherited = Number(git.env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([name, value], at) => [
    [`GIT_CONFIG_KEY_${inherited + at}`, name],
    [`GIT_CONFIG_VALUE_${inherited + at}`, value],
  ]);
  return git.with({
    ...Object.fromEntries(variables),
    GIT_CONFIG_COUNT: String(inherited + settings.length),
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_OBJECT_DIRECTORY: join(scratch, 'objects'),
    // Quoted, as a colon would part it in two.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objects.replace(/["\\]/g, '\\$&')}"`,
    GIT_LITERAL_PATHSPECS: '0',
  });
}

/** With its time, by which git knows the files that may have changed in the moment that it was written. */
async function copyIndex(from: string, to: string): Promise<void> {
  const stats = await stat(from).catch(() => undefined);
  if (!stats) return;
  await copyFile(from, to);
  await utimes(to, stats.atime, stats.mtime);
}

/** The changed files that are too large to compare. Throws if the others are too much together. */
async function findHugeFiles(git: Git): Promise<DiffFile[]> {
  const listing = await git.run('ls-files', '-z', '-t', '--others', '--modified', '--exclude-standard');
  const lines = [...new Set(listing.split('\0').filter(Boolean))];
  const tooMuch = (what: string): RelayError =>
    new RelayError('too_large', `More than ${what} have changed. Add what is generated to .gitignore.`);
  if (lines.length > MAX_CHANGED_FILES) throw tooMuch(`${MAX_CHANGED_FILES} files`);

  const huge: DiffFile[] = [];
  let total = 0;
  for (const line of lines) {
    const path = line.slice(2);
    const size = (await lstat(join(git.cwd, path)).catch(() => undefined))?.size ?? 0;
    if (size <= MAX_FILE_BYTES) {
      total += size;
      continue;
    }
    const status = line.startsWith('?') ? 'added' : 'modified';
    const note = `${describeSize(size)}: too large to compare.`;
    huge.push({ path, status, added: 0, removed: 0, binary: true, patch: '', cut: false, note });
  }
  if (total > MAX_TOTAL_BYTES) throw tooMuch(`${describeSize(MAX_TOTAL_BYTES)} of files`);
  return huge;
}
