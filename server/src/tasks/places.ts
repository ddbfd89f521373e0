import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '@beckon/shared/protocol/projects';
import { Git } from '../changes/git.ts';
import { repositoryFault } from '../projects/repository.ts';
import { copyPath, prepareCopy, sendBase } from './copy.ts';
import { type Branch, hasFolder, type Place, type TaskRecord } from './record.ts';
import { slugOf } from './wording.ts';
import { filesAt, gitAt, Stopped, stepId, type Workshop } from './workshop.ts';

/** The second part gives a fork its parent's working files, as uncommitted as they were there. */
const MAKE = `git worktree add --quiet --no-track -b "$1" -- "$2" "$3" &&
  if [ -n "$4" ]; then cd "$2" && git read-tree -u --reset "$4" && git reset --quiet; fi`;

/** Gives the task its folder: a worktree on a branch of its own, or a plain one if it has no project. */
export async function makePlace(shop: Workshop, task: TaskRecord): Promise<Place> {
  if (hasFolder(task)) return task.place;
  const project = task.project === null ? undefined : shop.projects.get(task.project);
  return shop.repositories.run(project?.path ?? '', async () => {
    const planned = task.place?.state === 'planned' ? task.place : await plan(shop, task, project);
    shop.store.update(task.id, { place: planned });
    if (planned.git) await addWorktree(shop, task, planned, planned.git);
    await filesAt(shop, planned).makeFolder(planned.cwd);
    const place = { ...planned, state: 'made' } as const;
    shop.store.update(task.id, { place });
    shop.jobs.remove(place.id);
    return place;
  });
}

export function commitOf(git: Git, branch: string): Promise<string | undefined> {
  return git.ask('rev-parse', '--verify', '--quiet', `refs/heads/${branch}^{commit}`);
}

export async function branchIn(git: Git): Promise<string | undefined> {
  return (await git.ask('symbolic-ref', '--quiet', 'HEAD'))?.replace(/^refs\/heads\//, '');
}

export async function isWithin(git: Git, commit: string, branch: string): Promise<boolean> {
  return (await git.ask('merge-base', '--is-ancestor', commit, `refs/heads/${branch}`)) !== undefined;
}

async function plan(shop: Workshop, task: TaskRecord, project: Project | undefined): Promise<Place> {
  const workspace = project?.workspace;
  const { machine } = shop.panesIn(workspace).site;
  const home = workspace ? machine.stateFolder : realpathSync(machine.stateFolder);
  const wanted = project ? join(home, 'worktrees', project.name, task.id) : join(home, 'ideas', task.id);
  // A database that was restored or lost hands out ids again.
  const folder = await firstFree(wanted, machine.files.exists);
  const place = {
    id: stepId(task.id, 'worktree'),
    folder,
    cwd: folder,
    state: 'planned',
    workspace,
  } as const;
  if (!project) return place;

  const fault = await repositoryFault(project.path, shop.env);
  if (fault) throw new Stopped('start', fault);
  const git = shop.git(project.path);
  const base = task.parent?.files?.base ?? project.base ?? (await branchIn(git));
  if (!base)
    throw new Stopped('start', `${project.path} is on no branch. Check one out, or set the project's base.`);
  const start = task.parent?.files?.head ?? (await commitOf(git, base));
  if (!start)
    throw new Stopped(
      'start',
      `${project.path} has no commit on a branch named ${base}. Make one, then retry.`,
    );

  const copy = workspace ? new Git(copyPath(machine, project), machine) : undefined;
  if (copy) {
    await prepareCopy(git, copy, project);
    const tip = (await commitOf(git, base)) ?? start;
    await sendBase(git, copy, { base, tip }, [start, task.parent?.files?.tree ?? start]);
  }
  const isTaken = async (name: string): Promise<boolean> =>
    Boolean((await commitOf(git, name)) ?? (copy && (await commitOf(copy, name))));
  if (task.wantedBranch && (await isTaken(task.wantedBranch)))
    throw new Stopped('start', `The branch ${task.wantedBranch} exists already. Rename it, then retry.`);
  // No slash: git could not have it beside a branch named for its first part.
  const usual = ['beckon', task.id, slugOf(task.msg)].filter(Boolean).join('-');
  const name = task.wantedBranch ?? (await firstFree(usual, isTaken));
  const cwd = join(folder, await git.run('rev-parse', '--show-prefix')).replace(/\/$/, '');
  return { ...place, cwd, git: { repository: project.path, copy: copy?.cwd, name, base, start } };
}

async function addWorktree(shop: Workshop, task: TaskRecord, place: Place, branch: Branch): Promise<void> {
  const git = gitAt(shop, place, branch.copy ?? branch.repository);
  const words = [branch.name, place.folder, branch.start, task.parent?.files?.tree ?? ''];
  const argv = ['sh', '-c', MAKE, 'sh', ...words];
  const { isOk, output } = await shop.jobs.run({ id: place.id, argv, at: git });
  if (isOk) return;
  // No agent has been in it, so it holds nobody's work.
  await git.ask('worktree', 'remove', '--force', '--force', '--', place.folder);
  if (!output.includes('already exists'))
    await git.ask('update-ref', '-d', `refs/heads/${branch.name}`, branch.start);
  shop.store.update(task.id, { place: undefined });
  throw new Stopped('start', 'git could not make the worktree. Mend the cause, then retry.', output);
}

async function firstFree(wanted: string, isTaken: (name: string) => Promise<boolean>): Promise<string> {
  let name = wanted;
  for (let number = 2; await isTaken(name); number++) name = `${wanted}-${number}`;
  return name;
}
