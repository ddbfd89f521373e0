import { basename, join, resolve } from 'node:path';
import { type Disk, filesIn, startOf } from '../disk.ts';
import type { FoundFile } from '../files.ts';
import { parseFields, string } from '../json.ts';
import { lineCandidate } from '../line-transcript.ts';
import { startTicksOf } from '../locate/process.ts';
import { type AgentProcess, type Archive, type Candidate, MAX_CANDIDATES } from '../transcript.ts';
import { readClaude } from './claude-reader.ts';

const TRANSCRIPT = /^[\da-f-]{36}\.jsonl$/;
const MAX_STATUS_BYTES = 16_000;

/** `~/.claude/projects/FOLDER/SESSION.jsonl`, and `sessions/PID.json`, which names a process's session. */
export const claude: Archive = {
  async current(process) {
    const {
      disk,
      pids: [pid],
    } = process;
    if (!pid) return undefined;
    const status = parseFields(
      await startOf(disk, join(rootOf(process), `sessions/${pid}.json`), MAX_STATUS_BYTES),
    );
    // The file outlasts a killed process. Releases that keep no status in it do not note `/clear` either.
    const ticks = await startTicksOf(disk, pid);
    if (!status.status || (ticks && status.procStart !== ticks)) return undefined;
    const [file] = await withId(process, string(status.sessionId));
    return { candidate: file && candidateOf(disk, file) };
  },

  async candidates(process, reported) {
    const { disk } = process;
    const recent = (await filesIn(disk, projectOf(process), TRANSCRIPT)).slice(0, MAX_CANDIDATES);
    return [...(reported ? await withId(process, reported) : []), ...recent].map((file) =>
      candidateOf(disk, file),
    );
  },
};

function rootOf({ env, home, cwd }: AgentProcess): string {
  return resolve(cwd, env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
}

function projectOf(process: AgentProcess): string {
  return join(rootOf(process), 'projects', process.cwd.replace(/[^a-zA-Z\d]/g, '-'));
}

/** A session that has changed its folder, or whose folder has a very long name, is filed elsewhere. */
async function withId(process: AgentProcess, sessionId: string): Promise<FoundFile[]> {
  const name = `${sessionId}.jsonl`;
  if (!TRANSCRIPT.test(name)) return [];
  const { disk } = process;
  const near = await disk.newestFirst([join(projectOf(process), name)]);
  if (near.length > 0) return near;
  const projects = join(rootOf(process), 'projects');
  const found = await disk.newestFirst(
    (await disk.namesIn(projects)).map((project) => join(projects, project, name)),
  );
  return found.slice(0, 1);
}

function candidateOf(disk: Disk, file: FoundFile): Candidate {
  return lineCandidate(disk, file, basename(file.path, '.jsonl'), readClaude);
}
