import type { FieldEntry, Question, Reading } from '../../detect/reading.ts';
import { showsText } from './draft.ts';
import { refuseSeveralLines } from './line.ts';
import { invalid } from './refusals.ts';
import type { Step } from './step.ts';

/** Programs take an Enter that comes right after text for part of a paste. */
const ENTER_PAUSE_MS = 150;

/** Fills the text field that has the focus. */
export function planField(question: Question, entry: FieldEntry, text: string): Step[] {
  if (entry.of && text.trim() === '') throw invalid('value', 'this field needs text.');
  if (entry.multiline) return fillField(text, (now) => now.question?.fingerprint === question.fingerprint);
  refuseSeveralLines(text);
  if (text.includes('\t')) throw invalid('value', 'this field would take a tab as a key, not as text.');
  if (text === '') return [{ keystrokes: [{ key: 'Enter' }] }];
  // Such a field may mask, hide or reformat its text, so the Enter waits for time and not for the text.
  return [{ keystrokes: [{ text }] }, { keystrokes: [{ key: 'Enter' }], pauseMs: ENTER_PAUSE_MS }];
}

/** Pastes into a field that `isField` knows, and presses Enter once the text shows there. */
export function fillField(text: string, isField: (now: Reading) => boolean): Step[] {
  return [
    { keystrokes: [{ paste: text }], when: (now) => isField(now) && !now.draft },
    { keystrokes: [{ key: 'Enter' }], when: (now) => isField(now) && showsText(now.draft, text) },
  ];
}
