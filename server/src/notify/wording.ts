import { cut, MAX_BODY_LENGTH, MAX_NAME_LENGTH, questionWords } from '@beckon/shared/notify/question';
import type { Task } from '@beckon/shared/protocol/tasks';
import { labelOf, revealHidden } from '@beckon/shared/ui/pane-words';
import type { Bulletin } from './bulletin.ts';
import type { Notice } from './recipient.ts';

const MAX_LAST_WORDS_LENGTH = 240;
const MAX_TITLE_LENGTH = 100;
const DISCREET_BODY = 'Open Beckon to see it.';

export interface Words {
  readonly title: string;
  readonly body: string;
}

const HEADINGS: Record<Notice['kind'], string> = {
  question: 'Question',
  error: 'Error',
  turn: 'Your turn',
  possibly: 'Possibly waiting',
  memory: 'Memory',
};

/** `lastWords` is all that the agent said last, of which the pane's summary is only the start. */
export function wordsOf({ kind, panes, isReminder }: Notice, lastWords: string | undefined): Words {
  const [pane] = panes;
  if (kind === 'question') return questionWords(pane, headingOf(kind, isReminder));
  const where = panes.length > 1 ? `${panes.length} panes` : cut(labelOf(pane), MAX_NAME_LENGTH);
  const title = `${headingOf(kind, isReminder)}: ${revealHidden(where)}`;
  if (kind === 'turn') return { title, body: endOf(lastWords || pane.summary) || 'The agent has finished.' };
  if (kind === 'memory')
    return { title, body: cut(revealHidden(pane.memory_alert?.text ?? ''), MAX_BODY_LENGTH) };
  const names = panes.length > 1 ? `\n${panes.map(labelOf).join(', ')}` : '';
  return { title, body: cut(revealHidden(pane.summary + names), MAX_BODY_LENGTH) };
}

/** For a lock screen that others see: not a word of the pane, nor its name. */
export function discreetWordsOf({ kind, isReminder }: Notice): Words {
  return { title: headingOf(kind, isReminder), body: DISCREET_BODY };
}

export function taskWordsOf(task: Task, hidesText: boolean): Words {
  const heading = task.outcome === 'failed' ? 'Task failed' : 'Review ready';
  if (hidesText) return { title: heading, body: DISCREET_BODY };
  const title = `${heading}: ${cut(task.project ?? task.id, MAX_NAME_LENGTH)}`;
  return { title, body: cut(revealHidden(`${task.title}\n${detailOf(task)}`.trim()), MAX_BODY_LENGTH) };
}

const BULLETIN_HEADINGS: Partial<Record<Bulletin['kind'], string>> = {
  budget: 'Budget',
  workspace: 'Workspace',
};

export function bulletinWordsOf({ kind, title, text }: Bulletin, hidesText: boolean): Words {
  if (hidesText) return { title: BULLETIN_HEADINGS[kind] ?? 'Conductor', body: DISCREET_BODY };
  return {
    title: cut(revealHidden(title), MAX_TITLE_LENGTH),
    body: cut(revealHidden(text), MAX_BODY_LENGTH),
  };
}

function detailOf({ outcome, problem, status, phase, diff, tests }: Task): string {
  if (outcome === 'failed') return problem?.message ?? '';
  if (status === 'planning') return phase === 'plan' ? 'The plan is written.' : 'The design is written.';
  const counts =
    diff && `${diff.files} ${diff.files === 1 ? 'file' : 'files'}, +${diff.added} −${diff.removed}`;
  const tested = tests && tests.state !== 'running' && !tests.outdated && `tests ${tests.state}`;
  return [counts, tested].filter(Boolean).join(', ');
}

function headingOf(kind: Notice['kind'], isReminder: boolean): string {
  return isReminder ? 'Still waiting' : HEADINGS[kind];
}

/** An agent's question stands at the end of what it says. */
function endOf(words: string): string {
  const characters = [...revealHidden(words)];
  if (characters.length <= MAX_LAST_WORDS_LENGTH) return characters.join('');
  const end = characters.slice(-MAX_LAST_WORDS_LENGTH).join('');
  return `…${end.replace(/^\S{0,30}\s+/, '')}`;
}
