import type { NoticeKind } from '@beckon/shared/protocol/notify';
import type { Pane } from '@beckon/shared/protocol/pane';
import { labelOf, revealHidden } from '@beckon/shared/ui/pane-words';
import type { Notice } from './recipient.ts';

const MAX_LABEL_LENGTH = 60;
const MAX_BODY_LENGTH = 400;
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
};

/** `lastWords` is all that the agent said last, of which the pane's summary is only the start. */
export function wordsOf({ kind, panes, isReminder }: Notice, lastWords: string | undefined): Words {
  const [pane] = panes;
  const where = panes.length > 1 ? `${panes.length} panes` : cut(labelOf(pane), MAX_LABEL_LENGTH);
  const title = `${headingOf(kind, isReminder)}: ${revealHidden(where)}`;
  if (kind === 'turn') return { title, body: endOf(lastWords || pane.summary) || 'The agent has finished.' };
  if (kind === 'question') return { title, body: cut(questionText(pane), MAX_BODY_LENGTH) };
  const names = panes.length > 1 ? `\n${panes.map(labelOf).join(', ')}` : '';
  return { title, body: cut(revealHidden(pane.summary + names), MAX_BODY_LENGTH) };
}

/** For a lock screen that others see: not a word of the pane, nor its name. */
export function discreetWordsOf({ kind, isReminder }: Notice): Words {
  return { title: headingOf(kind, isReminder), body: 'Open Beckon to see it.' };
}

export function questionText({ step, prompt, context, summary }: Pane): string {
  return revealHidden([step, prompt || summary, context].filter(Boolean).join('\n'));
}

export function cut(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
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
