import { join } from 'node:path';
import type { AgentPhase } from '@beckon/shared/protocol/tasks';
import type { Files } from '../machines/machine.ts';
import { redactText } from '../terminal/redact.ts';
import type { Place } from './record.ts';

/** Inside the agent's folder, where its sandbox lets it write. It ignores itself, so it is in no diff. */
export const DOCUMENTS = '.beckon-task';
export const HANDED = 'handed.md';
const MAX_BYTES = 200_000;

/** By file name. */
export type Documents = Readonly<Record<string, string>>;

export function documentName(phase: AgentPhase): string {
  return `${DOCUMENTS}/${fileOf(phase)}`;
}

export function fileOf(phase: AgentPhase): string {
  return phase === 'brainstorm' ? 'design.md' : 'plan.md';
}

/** Makes their folder, also for none. */
export async function writeDocuments(files: Files, { cwd }: Place, documents: Documents): Promise<void> {
  for (const [name, text] of Object.entries({ '.gitignore': '*\n', ...documents }))
    await files.write(join(cwd, DOCUMENTS, name), text);
}

export async function readDocument(
  files: Files,
  { cwd }: Place,
  phase: AgentPhase,
): Promise<string | undefined> {
  const bytes = await files.read(join(cwd, documentName(phase)), MAX_BYTES + 1);
  if (!bytes) return undefined;
  const text = new TextDecoder().decode(bytes.subarray(0, MAX_BYTES));
  const rest = bytes.length > MAX_BYTES ? `\n\n(Cut here. The rest is in ${documentName(phase)}.)` : '';
  return redactText(text.replaceAll('\r\n', '\n').replaceAll('\0', '')).trim() + rest || undefined;
}
