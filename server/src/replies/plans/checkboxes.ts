import type { ListEntry, Question, Reading } from '../../detect/reading.ts';
import { showsText } from './draft.ts';
import { refuseSeveralLines } from './line.ts';
import { focusOf, listOf, move, moveAndPress, pressDigit } from './list.ts';
import { invalid } from './refusals.ts';
import type { Step } from './step.ts';

/** Leaves exactly `picks` ticked, whatever was ticked before, and submits. */
export function planTicks(
  question: Question,
  entry: ListEntry,
  picks: readonly number[],
  text?: string,
): Step[] {
  const { options } = question;
  const field = options.findIndex((option, index) => option.needs_text && picks.includes(index));
  const { submitAt } = entry;
  const action = picks.find((pick) => options[pick]?.checked === undefined);
  if (action !== undefined) return planAction(question, entry, action, picks);
  const steps: Step[] = [];
  let focus = focusOf(entry);
  if (entry.editing) {
    steps.push(...move(focus, 0));
    focus = 0;
  }

  for (const [index, option] of options.entries()) {
    if (index === field || Boolean(option.checked) === picks.includes(index)) continue;
    const digit = entry.digits[index];
    steps.push(...(digit ? [pressDigit(digit)] : moveAndPress(question, focus, index, 'Space')));
    if (!digit) focus = index;
  }

  const ticksAreSet = (now: Reading): boolean => hasTicks(question, now, picks);
  if (text !== undefined && field >= 0) {
    steps.push(...fillOption(question, entry, { focus, field, text }));
    focus = entry.keys?.leave_field === 'Down' ? field + 1 : field;
  }

  const followsOn = steps.some((step) => step.followsOn);
  if (submitAt === undefined && entry.scrolls && entry.keys?.leave_field) {
    return [...steps, ...submitBelow(ticksAreSet)];
  }
  if (submitAt !== undefined) steps.push(...move(focus, submitAt));
  const isReady = (now: Reading): boolean =>
    ticksAreSet(now) && !listOf(now)?.editing && (submitAt === undefined || listOf(now)?.focus === submitAt);
  const key = submitAt === undefined ? (entry.keys?.submit ?? 'Enter') : 'Enter';
  return [...steps, { keystrokes: [{ key }], when: isReady, followsOn }];
}

/** Types into the option that is a text field, which ticks it. */
function fillOption(
  question: Question,
  entry: ListEntry,
  { focus, field, text }: { focus: number; field: number; text: string },
): Step[] {
  refuseSeveralLines(text, 'text');
  const leave = entry.keys?.leave_field ?? 'Down';
  const digit = entry.digits[field];
  const open = leave === 'Enter' && digit ? [pressDigit(digit)] : move(focus, field);
  const inField = (now: Reading): boolean =>
    now.question?.prompt === question.prompt && listOf(now)?.editing === true;
  return [
    ...open,
    { keystrokes: [{ paste: text }], when: (now) => inField(now) && !now.draft, followsOn: true },
    {
      keystrokes: [{ key: leave }],
      when: (now) => inField(now) && showsText(now.draft, text),
      followsOn: true,
    },
  ];
}

/** The Submit row is out of sight. The ticks are checked all the way down to it. */
function submitBelow(ticksAreSet: (now: Reading) => boolean): Step[] {
  const isOnSubmit = (now: Reading): boolean =>
    ticksAreSet(now) && listOf(now)?.submitAt !== undefined && listOf(now)?.focus === listOf(now)?.submitAt;
  return [
    { keystrokes: [{ key: 'Down' }], when: ticksAreSet, until: isOnSubmit, followsOn: true },
    { keystrokes: [{ key: 'Enter' }], when: isOnSubmit, followsOn: true },
  ];
}

/** An option without a checkbox, such as "Chat about this", acts at once and takes no others with it. */
function planAction(question: Question, entry: ListEntry, action: number, picks: readonly number[]): Step[] {
  if (picks.length > 1)
    throw invalid('value', `"${question.options[action]?.label}" cannot go with other options.`);
  const stop = action < (entry.submitAt ?? Number.POSITIVE_INFINITY) ? action : action + 1;
  return moveAndPress(question, focusOf(entry), stop, 'Enter');
}

/** Options are matched by label where the list has scrolled. */
function hasTicks(asked: Question, { question }: Reading, picks: readonly number[]): boolean {
  if (question?.prompt !== asked.prompt || !question.multi) return false;
  const inPlace = question.fingerprint === asked.fingerprint;
  return question.options.every(({ label, checked }, position) => {
    const index = inPlace ? position : asked.options.findIndex((option) => option.label === label);
    return index < 0 || Boolean(checked) === picks.includes(index);
  });
}
