import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { readStart } from '../conversation/files.ts';
import { fields, parseFields, string } from '../conversation/json.ts';

/** The first line may hold the model's instructions. */
const MAX_HEAD_BYTES = 256_000;

/** The model provider that a session of Codex began with, if its transcript can be found. */
export async function providerOfSession(session: string, codexHome?: string): Promise<string | undefined> {
  const root = join(codexHome || join(homedir(), '.codex'), 'sessions');
  try {
    const path = (await readdir(root, { recursive: true })).find((name) => name.endsWith(`${session}.jsonl`));
    const [first] = path ? (await readStart(join(root, path), MAX_HEAD_BYTES)).split('\n', 1) : [];
    return string(fields(parseFields(first).payload).model_provider) || undefined;
  } catch {
    return undefined;
  }
}
