import type { ListEntry, Question, Reading } from '../../detect/reading.ts';
import { showsText } from './draft.ts';
import { refuseSeveralLines } from './line.ts';
import { focusOf, listOf, move, moveAndPress, pressDigit } from './list.ts';
import { invalid } from './refusals.ts';
import type { Step } from './step.ts';

/** Leaves exactly `picks` ticked, whatever was ticked before, and submits or scrolls on. */
export function planTicks(
  question: Question,
  entry: ListEntry,
  picks: readonly number[],
  { text, scroll }: { text?: string; scroll?: boolean },
): Step[] {
  const { options } = question;
  const field = options.findIndex((option, index) => option.needs_text && picks.includes(index));
  const { submitAt } = entry;
  const action = picks.find((pick) => options[pick]?.checked === undefined);
  if (action !== undefined) return planAction(question, entry, action, picks);
  const steps: Step[] = [];
  let focus = focusOf(entry);
  if (entry.editing) {
    steps.push(...move(question, focus, 0));
    focus = 0;
  }

  // Some programs lose a tick that comes before they have drawn the last key.
  let isDrawn = (now: Reading): boolean => !entry.editing || listOf(now)?.focus === 0;
  for (const [index, option] of options.entries()) {
    if (index === field || Boolean(option.checked) === picks.includes(index)) continue;
    const digit = entry.digits[index];
    const ticking = digit ? [pressDigit(digit)] : moveAndPress(question, focus, index, 'Space');
    steps.push(...ticking.map((step) => alsoWhen(step, isDrawn)));
    if (!digit) focus = index;
    isDrawn = (now) =>
      now.question?.options.find(({ label }) => label === option.label)?.checked !== option.checked;
  }

  const ticksAreSet = (now: Reading): boolean => hasTicks(question, now, picks);
  if (text !== undefined && field >= 0) {
    // Leaving the field may scroll the other ticks out of sight, so they must show before it is filled.
    const othersAreSet = (now: Reading): boolean => hasTicks(question, now, picks, field);
    steps.push(...fillOption(question, entry, { field, text }).map((step) => alsoWhen(step, othersAreSet)));
  }

  const followsOn = steps.some((step) => step.followsOn);
  if (scroll) {
    const hasScrolled = (now: Reading): boolean => now.question?.fingerprint !== question.fingerprint;
    return [...steps, { keystrokes: [{ key: 'Down' }], when: ticksAreSet, until: hasScrolled, followsOn }];
  }
  if (submitAt !== undefined || (entry.scrolls && entry.keys?.leave_field === 'Down')) {
    return [...steps, ...submitBelow(entry, ticksAreSet, followsOn || entry.scrolls === true)];
  }
  const isReady = (now: Reading): boolean => ticksAreSet(now) && !listOf(now)?.editing;
  return [...steps, { keystrokes: [{ key: entry.keys?.submit ?? 'Enter' }], when: isReady, followsOn }];
}

function alsoWhen(step: Step, holds: (now: Reading) => boolean): Step {
  return { ...step, when: (now) => holds(now) && (step.when?.(now) ?? true) };
}

/** Types into the option that is a text field, which ticks it. */
function fillOption(
  question: Question,
  entry: ListEntry,
  { field, text }: { field: number; text: string },
): Step[] {
  refuseSeveralLines(text, 'text');
  const leave = entry.keys?.leave_field ?? 'Down';
  const digit = entry.digits[field];
  const inField = (now: Reading): boolean =>
    now.question?.prompt === question.prompt && listOf(now)?.editing === true;
  return [
    leave === 'Enter' && digit ? pressDigit(digit) : moveDownTo(inField),
    { keystrokes: [{ paste: text }], when: (now) => inField(now) && !now.draft, followsOn: true },
    {
      keystrokes: [{ key: leave }],
      when: (now) => inField(now) && showsText(now.draft, text),
      followsOn: true,
    },
  ];
}

/** In some lists a digit moves the cursor and in others not, so the screen must tell where it is. */
function moveDownTo(isThere: (now: Reading) => boolean): Step {
  return { keystrokes: [{ key: 'Down' }], when: (now) => now.question?.multi === true, until: isThere };
}

/** The Submit row may be out of sight. The ticks are checked all the way down to it. */
function submitBelow(entry: ListEntry, ticksAreSet: (now: Reading) => boolean, followsOn: boolean): Step[] {
  const isOnSubmit = (now: Reading): boolean =>
    ticksAreSet(now) && listOf(now)?.submitAt !== undefined && listOf(now)?.focus === listOf(now)?.submitAt;
  const key = (entry.focus ?? 0) > (entry.submitAt ?? Number.POSITIVE_INFINITY) ? 'Up' : 'Down';
  return [
    { keystrokes: [{ key }], when: ticksAreSet, until: isOnSubmit, followsOn },
    { keystrokes: [{ key: 'Enter' }], when: isOnSubmit, followsOn },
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
function hasTicks(asked: Question, { question }: Reading, picks: readonly number[], except = -1): boolean {
  if (question?.prompt !== asked.prompt || !question.multi) return false;
  const inPlace = question.fingerprint === asked.fingerprint;
  return question.options.every(({ label, checked }, position) => {
    const index = inPlace ? position : asked.options.findIndex((option) => option.label === label);
    return index < 0 || index === except || Boolean(checked) === picks.includes(index);
  });
}
