import type { DialogRules } from '../agents/adapter.ts';
import type { Option } from '../reading.ts';
import type { DialogFrame } from './frame.ts';

/** Adds what the rules know of each option: whether it takes text, refuses or lasts. */
export function describeOptions(
  rules: DialogRules,
  frame: DialogFrame,
  options: readonly Option[],
  focus: number | undefined,
): Option[] {
  const note = offersNotes(rules, frame, options, focus) ? rules.note : undefined;
  return options.map((option) => ({
    ...option,
    ...(rules.needs_text.test(option.label) && { takes_text: true, needs_text: true }),
    ...(note?.options.test(option.label) && { takes_text: true }),
    ...(rules.then_message.test(option.label) && { takes_text: true, refuses: true, thenMessage: true }),
    ...(rules.refuses.test(option.label) && { refuses: true }),
    ...(rules.lasting.test(option.label) && { lasting: true }),
  }));
}

/** The hint is gone while the cursor is on another option, and the card should not change with that. */
function offersNotes(
  { note, needs_text }: DialogRules,
  { below }: DialogFrame,
  options: readonly Option[],
  focus = -1,
): boolean {
  if (!note || options.some(({ label }) => needs_text.test(label))) return false;
  if (note.hint.test(below.map((row) => row.text.trim()).join(' '))) return true;
  const takers = options.filter(({ label }) => note.options.test(label));
  return takers.length > 1 && !takers.includes(options[focus] as Option);
}
