import type { MessageRequest } from '@beckon/shared/protocol/input';
import type { Reading } from '../../detect/reading.ts';
import { RelayError } from '../../relay-error.ts';
import { showsText } from './draft.ts';
import { invalid, refuseIfDraft } from './refusals.ts';
import type { Step } from './step.ts';

const CONTROL = /[^\P{Cc}\n\t]/gu;
const SHELL_ESCAPE = /^[\s\p{Cf}]*!/u;
/** After a backslash Enter adds a line, and after a mention it completes the name. */
const CAPTURES_ENTER = /(?:\\|(?:^|\s)@\S*)$/;

/** The keys that send a message from an agent's composer. */
export function planMessage(reading: Reading, request: MessageRequest): Step[] {
  if (hasDialog(reading) && reading.agent !== null) {
    throw new RelayError('dialog_open', 'The agent is asking a question. Answer that first.');
  }
  if (!reading.composer) throw new RelayError('no_composer', "This pane shows no agent's composer.");
  const text = request.text.replace(/\r\n?/g, '\n').replace(CONTROL, '');
  if (text.trim() === '') throw invalid('text', 'the message is empty.');
  const isShell = startsShellCommand(text);
  if (isShell && !request.shell) {
    throw invalid('text', 'a leading "!" runs in a shell without asking. Set "shell": true to allow that.');
  }
  refuseIfDraft(reading);
  return composerSteps(isShell ? text.slice(text.indexOf('!')) : text);
}

export function startsShellCommand(text: string): boolean {
  return SHELL_ESCAPE.test(text);
}

/** Enter is a step of its own: a dialog that opened after the paste would take it as a yes. */
export function composerSteps(text: string): Step[] {
  const isFree = (now: Reading): boolean => now.composer !== undefined && !hasDialog(now);
  return [
    {
      keystrokes: [{ paste: CAPTURES_ENTER.test(text) ? `${text} ` : text }],
      when: (now) => isFree(now) && !now.draft,
    },
    {
      keystrokes: [{ key: 'Enter' }],
      when: (now) => isFree(now) && (now.composer?.holdsPaste === true || showsText(now.draft, text)),
      followsOn: true,
    },
  ];
}

function hasDialog({ question }: Reading): boolean {
  return question !== undefined && question.entry.kind !== 'message';
}
