import { createHash } from 'node:crypto';
import type { Git } from '../changes/git.ts';
import { countChanges } from '../changes/read-diff.ts';
import { diffIdOf, snapshotTree } from '../changes/snapshot.ts';
import { RelayError } from '../relay-error.ts';
import { bringWork, lastSent, sendBase } from './copy.ts';
import { readDocument } from './documents.ts';
import { commitOf } from './places.ts';
import { type Branch, hasFolder, type Offer, type TaskRecord } from './record.ts';
import { filesAt, gitAt, type Workshop } from './workshop.ts';

const HEADS = 'git rev-parse -q --verify HEAD; git rev-parse -q --verify MERGE_HEAD; true';

type Changes = NonNullable<TaskRecord['changes']>;

/** What a phase has produced so far. */
export interface Work {
  readonly offer?: Offer;
  readonly changes?: Changes;
  readonly artifact?: string;
}

/** `words` stands in for a document that was not written. It is final if the agent has ended. */
export async function findWork(
  shop: Workshop,
  task: TaskRecord,
  words: { text: string; isFinal: boolean } = { text: '', isFinal: false },
): Promise<Work> {
  if (!hasFolder(task)) return {};
  if (task.phase !== 'execute') {
    const document = await readDocument(filesAt(shop, task.place), task.place, task.phase);
    const artifact = document ?? words.text;
    if (!artifact) return {};
    const id = createHash('sha256').update(`${task.phase} ${artifact}`).digest('hex').slice(0, 24);
    return { artifact, offer: { id, isReady: document !== undefined || words.isFinal } };
  }
  const changes = await readChanges(shop, task);
  const isWork = changes && changes.counts.files > 0 && changes.tree !== task.place.setUpTree;
  return { changes, offer: isWork ? { id: diffIdOf(changes), isReady: true } : undefined };
}

/** The files as they are, against the last commit that they share with the base. Undefined without a worktree. */
export async function readChanges(shop: Workshop, task: TaskRecord): Promise<Changes | undefined> {
  if (!hasFolder(task) || !task.place.git) return undefined;
  const { folder, git: branch } = task.place;
  const worktree = gitAt(shop, task.place);
  // Without its link, git would take a repository above the folder for the task's.
  if (!(await worktree.machine.files.exists(`${folder}/.git`)))
    throw new RelayError('not_a_repository', `The worktree ${folder} has gone.`);
  const { tree, heads } = await readFiles(shop, worktree, branch);
  const git = branch.copy ? shop.git(branch.repository) : worktree;
  const base = (await git.ask('merge-base', `refs/heads/${branch.base}`, ...heads)) ?? branch.start;
  const isKnown = task.changes?.tree === tree && task.changes.base === base;
  return isKnown ? task.changes : { base, tree, counts: await countChanges(git, { base, tree }) };
}

/**
 * The working files as a tree, and the parents of the next commit. The project's repository has them all
 * afterwards, and a workspace has the base as it is now.
 */
export async function readFiles(
  shop: Workshop,
  worktree: Git,
  { repository: path, copy, base, start }: Branch,
): Promise<{ tree: string; heads: string[] }> {
  const [tree, parents] = await Promise.all([snapshotTree(worktree), worktree.script(HEADS)]);
  const heads = parents.split('\n', 2).filter(Boolean);
  if (!copy) return { tree, heads };
  const repository = shop.git(path);
  const tip = await commitOf(repository, base);
  if (tip && tip !== (await lastSent(worktree, base))) await sendBase(repository, worktree, { base, tip });
  await bringWork(repository, worktree, { tree, commits: heads }, [start, tip ?? start]);
  return { tree, heads };
}
