import type { LineComment } from '@beckon/shared/protocol/diff';
import { DOCUMENTS, type Documents, documentName, HANDED } from './documents.ts';
import type { Parent, TaskRecord } from './record.ts';
import type { Templates } from './templates.ts';
import { cut } from './wording.ts';

export const GO_ON = 'You were interrupted. Go on from where you left off, or say so if all is done.';

/** Linux takes 128 KiB in one argument. */
const MAX_PROMPT_BYTES = 125_000;
const MAX_EARLIER = 3;
const MAX_QUOTE_LENGTH = 600;
const FEEDBACK = 'feedback.md';

interface Background {
  /** A rejection that found no conversation to go back to. */
  readonly feedback?: string;
  /** Those that this one comes after. */
  readonly earlierTasks?: readonly TaskRecord[];
}

/** What a fresh run is told, and what was too long for that and must be written for it. */
export function phasePrompt(
  templates: Templates,
  task: TaskRecord,
  { feedback, earlierTasks = [] }: Background = {},
): { prompt: string; documents?: Documents } {
  const { handed, msg, phase, skills, mcps } = task;
  const tools = [
    skills.length > 0 && `Use these skills: ${skills.join(', ')}.`,
    mcps.length > 0 && `These MCP servers are there for this task: ${mcps.join(', ')}.`,
  ];
  const render = (artifact: string | undefined, last: string | undefined): string => {
    const own = {
      message: msg,
      artifact: [...earlierTasks.slice(-MAX_EARLIER).map(accountOf), artifact].filter(Boolean).join('\n\n'),
      document: documentName(phase),
      tools: tools.filter(Boolean).join('\n'),
    };
    return [templates.render(phase, { ...namesOf(task), ...own }), last].filter(Boolean).join('\n\n');
  };
  const earlier = 'An earlier run has left its work in this folder.';
  const whole = render(
    handed && `Work from this document:\n\n${handed}`,
    feedback && `${earlier} ${feedback}`,
  );
  if (Buffer.byteLength(whole) <= MAX_PROMPT_BYTES) return { prompt: whole };
  const prompt = render(
    handed && `Work from the document in ${DOCUMENTS}/${HANDED}.`,
    feedback && `${earlier} My review of it is in ${DOCUMENTS}/${FEEDBACK}.`,
  );
  return {
    prompt,
    documents: { ...(handed && { [HANDED]: handed }), ...(feedback && { [FEEDBACK]: feedback }) },
  };
}

/** The conversation is full of the parent's paths, where the fork must not write. */
export function forkPrompt({ msg, place }: TaskRecord, parent: Parent): string {
  const moved = `This conversation was forked. You now work in ${place?.cwd}, which has its own copy of the files.`;
  const note = `${moved} Leave ${parent.cwd} alone.`;
  return parent.hasMessage
    ? `${msg}\n\n${note}`
    : `${note} Change nothing yet, and wait for my next message.`;
}

export function feedbackPrompt(templates: Templates, task: TaskRecord, feedback: string): string {
  return templates.render('review', { ...namesOf(task), feedback });
}

export function feedbackOf(note = '', comments: readonly LineComment[] = []): string {
  const remarks = comments.map(({ path, line, side, quote, text }) => {
    const where = `${path}:${line}${side === 'old' ? ' (a line that was removed)' : ''}`;
    return [where, quote?.trim() && `> ${quote.trim()}`, text].filter(Boolean).join('\n');
  });
  return [note.trim(), ...remarks].filter(Boolean).join('\n\n').replaceAll('\0', '');
}

/** "Then use it in web" means nothing without the step before. */
function accountOf({ id, project, msg, runs }: TaskRecord): string {
  const quoted = (text: string): string => cut(text.trim(), MAX_QUOTE_LENGTH).replace(/^/gm, '> ');
  const report = runs.findLast(({ output }) => output)?.output;
  const parts = [`This follows ${id}${project ? ` in ${project}` : ''}, which is done:`, quoted(msg)];
  return [...parts, ...(report ? ['Its agent reported:', quoted(report)] : [])].join('\n');
}

function namesOf({ id, project, place }: TaskRecord): Record<string, string | undefined> {
  return { task: id, project: project ?? undefined, branch: place?.git?.name, base: place?.git?.base };
}
