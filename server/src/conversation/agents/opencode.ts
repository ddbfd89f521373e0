import { join, resolve } from 'node:path';
import { filesIn } from '../files.ts';
import { type Archive, MAX_CANDIDATES } from '../transcript.ts';
import { OpenCodeDatabase } from './opencode-database.ts';
import { OpenCodeTranscript } from './opencode-transcript.ts';

/** Builds from other channels than the release add their name. */
const DATABASE = /^opencode(?:-[\w.-]+)?\.db$/;
const MAX_DATABASES = 3;

const SESSIONS = `
  SELECT id, time_updated FROM session WHERE parent_id IS NULL AND (directory = ?1 OR id = ?2)
  ORDER BY id = ?2 DESC, time_updated DESC LIMIT ${MAX_CANDIDATES}`;

/** `~/.local/share/opencode/opencode.db` holds every session. Nothing ties one to a process. */
export const opencode: Archive = {
  async candidates({ env, home, cwd }, reported = '') {
    const root = resolve(cwd, env.XDG_DATA_HOME || join(home, '.local/share'), 'opencode');
    const paths = env.OPENCODE_DB ? [resolve(root, env.OPENCODE_DB)] : await databasesIn(root);

    return paths.flatMap((path) => {
      const sessions = OpenCodeDatabase.query<{ id: string; time_updated: number }>(
        path,
        SESSIONS,
        cwd,
        reported,
      );
      return (sessions ?? []).map(({ id, time_updated }) => ({
        key: `${path} ${id}`,
        sessionId: id,
        modifiedAt: time_updated,
        open: (extent) => new OpenCodeTranscript(path, id, extent),
      }));
    });
  },
};

export async function databasesIn(folder: string): Promise<string[]> {
  return (await filesIn(folder, DATABASE)).slice(0, MAX_DATABASES).map(({ path }) => path);
}
