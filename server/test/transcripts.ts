import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Libsql from 'libsql';
import { onTestFinished } from 'vitest';

const FOLDER = join(import.meta.dirname, 'transcripts');

export const RECORDINGS = readdirSync(FOLDER).filter((name) => !name.endsWith('.md'));
/** The folder in which every recorded agent worked. */
export const RECORDED_FOLDER = '/home/ada/work';
export const SESSION = '5f9e6e1e-c200-4be9-8fac-9a6112e72b23';

export function scratchHome(): string {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'beckon-')));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  return home;
}

export function write(path: string, content: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** Puts a recording where its agent would, and gives that path. */
export function install(recording: string, home: string): string {
  const content = readFileSync(join(FOLDER, recording), 'utf8');
  if (recording.startsWith('claude')) {
    return write(join(home, `.claude/projects/-home-ada-work/${SESSION}.jsonl`), content);
  }
  if (recording.startsWith('codex')) {
    return write(
      join(home, `.codex/sessions/2026/12/25/rollout-2026-12-25T10-00-00-${SESSION}.jsonl`),
      content,
    );
  }
  if (recording.startsWith('gemini')) {
    write(join(home, '.gemini/projects.json'), JSON.stringify({ projects: { [RECORDED_FOLDER]: 'work' } }));
    return write(join(home, `.gemini/tmp/work/chats/session-1.${recording.split('.').at(-1)}`), content);
  }
  const path = write(join(home, '.local/share/opencode/opencode.db'), '');
  const database = new Libsql(path);
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA foreign_keys = OFF; BEGIN; ${content} COMMIT;`);
  database.close();
  return path;
}

/** Lines of Claude Code's transcript, cut down to the fields that matter. */
export const claudeLine = {
  user: (content: unknown, more = {}) =>
    `${JSON.stringify({ type: 'user', message: { content }, ...more })}\n`,
  assistant: (...content: object[]) => `${JSON.stringify({ type: 'assistant', message: { content } })}\n`,
  says: (text: string) => claudeLine.assistant({ type: 'text', text }),
  calls: (id: string, name: string, input: object) =>
    claudeLine.assistant({ type: 'tool_use', id, name, input }),
  result: (id: string, content: string) =>
    claudeLine.user([{ type: 'tool_result', tool_use_id: id, content }]),
};
