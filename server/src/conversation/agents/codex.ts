import { basename, join, resolve } from 'node:path';
import { type Disk, startOf } from '../disk.ts';
import type { FoundFile } from '../files.ts';
import { fields, parseFields, string } from '../json.ts';
import { lineCandidate } from '../line-transcript.ts';
import { openFilesOf } from '../locate/process.ts';
import { type Archive, type Candidate, MAX_CANDIDATES } from '../transcript.ts';
import { readCodex } from './codex-reader.ts';

const ROLLOUT = /^rollout-.*([\da-f-]{36})\.jsonl$/;
/** The newest this many are looked at. An older one is found only if the process has it open. */
const MAX_FILES = 2000;
/** The first line may hold the model's instructions. */
const MAX_HEAD_BYTES = 256_000;

/** By machine and path: the folder of a user's session, or null for a subagent's. A first line never changes. */
const folders = new Map<string, string | null>();

/**
 * `~/.codex/sessions/YYYY/MM/DD/rollout-TIME-SESSION.jsonl`. Codex keeps its rollouts open, also those from
 * before `/new`, unless its shared background server writes them.
 */
export const codex: Archive = {
  // Hooks run in that server, with the environment of the pane that started it.
  misreports: true,

  async candidates({ disk, env, home, cwd, pids }) {
    const root = await disk.realFolder(resolve(cwd, env.CODEX_HOME || join(home, '.codex'), 'sessions'));
    if (!root) return [];
    const open = (await Promise.all(pids.map((pid) => openFilesOf(disk, pid)))).flat();
    const held = open.filter((path) => path.startsWith(`${root}/`) && ROLLOUT.test(basename(path)));
    const own = await sessionsAmong(disk, await disk.newestFirst(held), () => true);
    if (own.length > 0) return own.map((candidate) => ({ ...candidate, isHeld: true }));
    return sessionsAmong(
      disk,
      await disk.newestFirst(await rolloutsIn(disk, root)),
      (folder) => folder === cwd,
    );
  },
};

async function rolloutsIn(disk: Disk, root: string): Promise<string[]> {
  const paths: string[] = [];
  let foldersLeft = MAX_FILES;
  const visit = async (folder: string, depth: number): Promise<void> => {
    if (foldersLeft-- <= 0) return;
    for (const name of (await disk.namesIn(folder)).sort().reverse()) {
      if (paths.length >= MAX_FILES) return;
      if (depth > 0) await visit(join(folder, name), depth - 1);
      else if (ROLLOUT.test(name)) paths.push(join(folder, name));
    }
  };
  await visit(root, 3);
  return paths;
}

async function sessionsAmong(
  disk: Disk,
  files: FoundFile[],
  isWanted: (folder: string) => boolean,
): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const file of files) {
    if (candidates.length >= MAX_CANDIDATES) break;
    const folder = await folderOf(disk, file.path);
    const sessionId = ROLLOUT.exec(basename(file.path))?.[1] ?? '';
    if (folder && isWanted(folder)) candidates.push(lineCandidate(disk, file, sessionId, readCodex));
  }
  return candidates;
}

async function folderOf(disk: Disk, path: string): Promise<string | null | undefined> {
  const key = `${disk.name}:${path}`;
  if (folders.has(key)) return folders.get(key);
  const first = parseFields((await startOf(disk, path, MAX_HEAD_BYTES)).split('\n', 1)[0]);
  if (first.type !== 'session_meta') return undefined;
  const { cwd, source } = fields(first.payload);
  if (folders.size >= 2 * MAX_FILES) folders.clear();
  folders.set(key, fields(source).subagent ? null : string(cwd));
  return folders.get(key);
}
