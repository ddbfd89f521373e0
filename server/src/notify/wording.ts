import { cut, MAX_BODY_LENGTH, MAX_NAME_LENGTH, questionWords } from '@beckon/shared/notify/question';
import type { NoticeKind } from '@beckon/shared/protocol/notify';
import { labelOf, revealHidden } from '@beckon/shared/ui/pane-words';
import type { Notice } from './recipient.ts';

const MAX_LAST_WORDS_LENGTH = 240;

export interface Words {
  readonly title: string;
  readonly body: string;
}

const HEADINGS: Record<NoticeKind, string> = {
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
  return { title: headingOf(kind, isReminder), body: 'Open Beckon to see it.' };
}

function headingOf(kind: NoticeKind, isReminder: boolean): string {
  return isReminder ? 'Still waiting' : HEADINGS[kind];
}

/** An agent's question stands at the end of what it says. */
function endOf(words: string): string {
  const characters = [...revealHidden(words)];
  if (characters.length <= MAX_LAST_WORDS_LENGTH) return characters.join('');
  const end = characters.slice(-MAX_LAST_WORDS_LENGTH).join('');
  return `…${end.replace(/^\S{0,30}\s+/, '')}`;
}
