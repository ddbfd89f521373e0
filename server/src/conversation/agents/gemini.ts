import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { type Disk, filesIn, startOf } from '../disk.ts';
import type { FoundFile } from '../files.ts';
import { fields, parseFields, string } from '../json.ts';
import { lineCandidate } from '../line-transcript.ts';
import { type Archive, type Candidate, MAX_CANDIDATES } from '../transcript.ts';
import { GeminiDocument } from './gemini-document.ts';
import { readGemini } from './gemini-reader.ts';

const CHAT = /^session-[\w-]+\.jsonl?$/;
const MAX_REGISTRY_BYTES = 2 ** 20;
const HEAD_BYTES = 1000;

/** `~/.gemini/tmp/PROJECT/chats/session-TIME-ID.jsonl`. Nothing ties one to a process. */
export const gemini: Archive = {
  async candidates({ disk, env, home, cwd }, reported) {
    const root = resolve(cwd, env.GEMINI_CLI_HOME || home, '.gemini');
    const { projects } = parseFields(await startOf(disk, join(root, 'projects.json'), MAX_REGISTRY_BYTES));
    const named = string(fields(projects)[cwd]);
    const project = /^[\w-]+$/.test(named) ? named : createHash('sha256').update(cwd).digest('hex');

    const files = await filesIn(disk, join(root, 'tmp', project, 'chats'), CHAT);
    const isReported = ({ path }: FoundFile) => reported && path.includes(`-${reported.slice(0, 8)}.json`);
    // Resuming copies a document into the newer form, and leaves it behind.
    const current = files.filter(({ path }) => !files.some((other) => other.path === `${path}l`));
    const chosen = [...current.filter(isReported).slice(0, 1), ...current.slice(0, MAX_CANDIDATES)];
    return (await Promise.all(chosen.map((file) => candidateOf(disk, file)))).flat();
  },
};

async function candidateOf(disk: Disk, file: FoundFile): Promise<Candidate[]> {
  const head = await startOf(disk, file.path, HEAD_BYTES);
  const sessionId = /"sessionId": ?"([\w-]+)"/.exec(head)?.[1] ?? '';
  if (/"kind": ?"subagent"/.test(head)) return [];
  const candidate = lineCandidate(disk, file, sessionId, readGemini);
  return [
    file.path.endsWith('.json')
      ? { ...candidate, open: () => new GeminiDocument(file.path, disk) }
      : candidate,
  ];
}
