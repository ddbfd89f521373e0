import { PassThrough } from 'node:stream';
import { type Git, GitError } from './git.ts';

/** What a workspace may hand over at once, packed. */
const MAX_BROUGHT_BYTES = 500 * 1024 * 1024;
const TIMEOUT_MS = 15 * 60_000;
const OBJECT_ID = /^([\da-f]{40}|[\da-f]{64})$/;

/** Prints `$1`, and the negation of each further commit that the repository has. */
const REVISIONS = `printf '%s\\n' $1; shift
  for known; do git cat-file -e "$known^{tree}" 2>/dev/null && printf '^%s\\n' "$known" "$known^{tree}"; done`;
const PACK = `{ ${REVISIONS}; } | git pack-objects --revs --stdout --quiet`;
const HAS_ALL = `{ ${REVISIONS}; } | git rev-list --objects --quiet --stdin`;

/** The hooks and settings of the repository that sends never run where the objects arrive. */
export interface Transfer {
  readonly from: Git;
  readonly to: Git;
  /** Commits and trees, each with all that it leads to. */
  readonly wanted: readonly string[];
  /** Commits that `to` has. */
  readonly known: readonly string[];
}

/** An id from a workspace goes onto command lines here. */
export function objectId(claimed: string | undefined): string {
  if (claimed !== undefined && OBJECT_ID.test(claimed)) return claimed;
  throw new GitError(`git gave ${JSON.stringify(claimed?.slice(0, 100))} in place of an object's id.`);
}

export function sendObjects(transfer: Transfer): Promise<void> {
  return pipe(transfer, 'git index-pack --stdin');
}

/** From a repository that is not trusted. Each object is hashed and checked anew, so an id means what it says. */
export async function bringObjects(transfer: Transfer): Promise<void> {
  const hasAll = (): Promise<string> => transfer.to.script(HAS_ALL, wordsOf(transfer));
  if ((await hasAll().catch(() => undefined)) !== undefined) return;
  await pipe(transfer, `git unpack-objects -q --strict --max-input-size=${MAX_BROUGHT_BYTES}`);
  await hasAll();
}

async function pipe(transfer: Transfer, receive: string): Promise<void> {
  const pack = new PassThrough();
  const failure = new AbortController();
  const options = { timeoutMs: TIMEOUT_MS, signal: failure.signal };
  try {
    await Promise.all([
      transfer.from.script(PACK, wordsOf(transfer), { ...options, output: pack }),
      transfer.to.script(receive, [], { ...options, input: pack }),
    ]);
  } finally {
    failure.abort();
  }
}

function wordsOf({ wanted, known }: Transfer): string[] {
  return [wanted.map(objectId).join(' '), ...known.map(objectId)];
}
