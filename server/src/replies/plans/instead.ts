import type { Reading } from '../../detect/reading.ts';
import { showsText } from './draft.ts';
import { isFree, startsShellCommand } from './message.ts';
import { invalid } from './refusals.ts';
import type { Step } from './step.ts';

/** Covers the agents that need a pause, since the composer is not on screen while this is planned. */
const ENTER_PAUSE_MS = 150;

/** After a refusal: says what to do instead, in the composer or in the field that asks for just that. */
export function planInstead(text: string): Step[] {
  if (startsShellCommand(text)) throw invalid('text', 'the agent would run a leading "!" in a shell.');
  const asksWhy = ({ question }: Reading): boolean =>
    question?.entry.kind === 'field' && question.entry.isReason === true;
  const takesText = (now: Reading): boolean => asksWhy(now) || isFree(now);
  return [
    {
      keystrokes: [{ paste: text }],
      when: (now) => takesText(now) && !now.draft && now.status !== 'running',
      followsOn: true,
    },
    {
      keystrokes: [{ key: 'Enter' }],
      when: (now) => takesText(now) && (now.composer?.holdsPaste === true || showsText(now.draft, text)),
      pauseMs: ENTER_PAUSE_MS,
      followsOn: true,
    },
  ];
}
