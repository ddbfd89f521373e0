import { join, resolve } from 'node:path';
import { filesIn, LOCAL_DISK } from '../disk.ts';
import { type Fields, string } from '../json.ts';
import { type Archive, type Candidate, MAX_CANDIDATES } from '../transcript.ts';
import { OpenCodeTranscript } from './opencode-transcript.ts';

/** Builds from other channels than the release add their name. */
const DATABASE = /^opencode(?:-[\w.-]+)?\.db$/;
const MAX_DATABASES = 3;

const SESSIONS = `
  SELECT id, time_updated FROM session WHERE parent_id IS NULL AND (directory = ?1 OR id = ?2)
  ORDER BY id = ?2 DESC, time_updated DESC LIMIT ${MAX_CANDIDATES}`;

/** `~/.local/share/opencode/opencode.db` holds every session. Nothing ties one to a process. */
export const opencode: Archive = {
  async candidates({ disk, env, home, cwd }, reported = '') {
    const root = resolve(cwd, env.XDG_DATA_HOME || join(home, '.local/share'), 'opencode');
    const paths = env.OPENCODE_DB ? [resolve(root, env.OPENCODE_DB)] : await databasesIn(root, disk);

    const candidates: Candidate[] = [];
    for (const path of paths) {
      const sessions = (await disk.query<Fields>(path, SESSIONS, cwd, reported)) ?? [];
      for (const session of sessions.slice(0, MAX_CANDIDATES)) {
        const id = string(session.id);
        candidates.push({
          key: `${path} ${id}`,
          sessionId: id,
          modifiedAt: Number(session.time_updated),
          open: (extent) => new OpenCodeTranscript(path, id, extent, disk),
        });
      }
    }
    return candidates;
  },
};

export async function databasesIn(folder: string, disk = LOCAL_DISK): Promise<string[]> {
  return (await filesIn(disk, folder, DATABASE)).slice(0, MAX_DATABASES).map(({ path }) => path);
}
