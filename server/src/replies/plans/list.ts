import type { KeyName } from '@beckon/shared/protocol/keys';
import type { ListEntry, Question, Reading } from '../../detect/reading.ts';
import { fillField } from './field.ts';
import { planInstead } from './instead.ts';
import { invalid } from './refusals.ts';
import type { Step } from './step.ts';

/** Lists this long may scroll as their cursor moves, which changes the options in sight. */
const MAY_SCROLL_FROM = 5;

/** Picks one option of a list, with the text that goes with it. */
export function planPick(question: Question, entry: ListEntry, pick: number, text?: string): Step[] {
  const digit = entry.digits[pick];
  const option = question.options[pick];
  const choose = (): Step[] =>
    digit ? [pressDigit(digit)] : moveAndPress(question, focusOf(entry), pick, 'Enter');
  if (entry.picksWithSpace) {
    const submit: Step = { keystrokes: [{ key: 'Enter' }], when: (now) => isFocused(question, now, pick) };
    return [...moveAndPress(question, focusOf(entry), pick, 'Space'), submit];
  }
  if (text === undefined) return choose();
  if (option?.thenMessage) return [...choose(), ...planInstead(text)];

  const isField = (now: Reading): boolean => isInField(question, now, pick);
  const fill = fillField(text, isField).map((step) => ({ ...step, followsOn: true }));
  if (entry.keys?.note && !option?.needs_text) {
    return [...moveAndPress(question, focusOf(entry), pick, entry.keys.note), ...fill];
  }
  return [...(digit ? [pressDigit(digit)] : move(question, focusOf(entry), pick)), ...fill];
}

/** Moves the cursor, and presses the key only once the cursor shows on that option. */
export function moveAndPress(question: Question, from: number, to: number, key: KeyName): Step[] {
  const followsOn = from !== to && mayScroll(question);
  return [
    ...move(question, from, to),
    { keystrokes: [{ key }], when: (now) => isFocused(question, now, to), followsOn },
  ];
}

/** One arrow at a time, since some programs take only the first of several that come together. */
export function move(question: Question, from: number, to: number): Step[] {
  const isHorizontal = question.entry.kind === 'list' && question.entry.horizontal;
  const [back, forth] = isHorizontal ? (['Left', 'Right'] as const) : (['Up', 'Down'] as const);
  const direction = Math.sign(to - from);
  return Array.from({ length: Math.abs(to - from) }, (_, count) => ({
    keystrokes: [{ key: direction > 0 ? forth : back }],
    when: (now) =>
      isFocused(question, now, from + count * direction) ||
      isInField(question, now, from + count * direction),
    // Passing over a text field changes the question for a moment.
    followsOn: count > 0 && (mayScroll(question) || question.options.some((option) => option.needs_text)),
  }));
}

function mayScroll({ partial, options }: Question): boolean {
  return partial || options.length >= MAY_SCROLL_FROM;
}

function isInField(asked: Question, { question: now }: Reading, option: number): boolean {
  const of = now?.entry.kind === 'field' ? now.entry.of : undefined;
  if (!now || of?.option !== option || of.prompt !== asked.prompt) return false;
  // A field that grows pushes the top of a tall dialog off the screen.
  const lastLine = ({ context }: Question): string | undefined => context.split('\n').at(-1);
  return now.context === asked.context || (now.partial && lastLine(now) === lastLine(asked));
}

export function pressDigit(digit: string): Step {
  const takesDigits = (now: Reading): boolean => {
    const list = listOf(now);
    return list !== undefined && (list.focus !== undefined || list.scrolls === true) && !list.editing;
  };
  return { keystrokes: [{ text: digit }], when: takesDigits };
}

export function focusOf(entry: ListEntry): number {
  // A dialog that is about to take the keys opens on its first option.
  if (entry.behindComposer) return 0;
  if (entry.focus !== undefined) return entry.focus;
  throw invalid('value', "the screen does not show where this list's cursor is. Answer it with keys.");
}

export function listOf({ question }: Reading): ListEntry | undefined {
  return question?.entry.kind === 'list' ? question.entry : undefined;
}

function isFocused(asked: Question, now: Reading, index: number): boolean {
  const { question } = now;
  const focus = listOf(now)?.focus;
  if (!question || focus === undefined) return false;
  if (question.fingerprint === asked.fingerprint) return focus === index;
  const isSameList = question.prompt === asked.prompt && question.context === asked.context;
  return isSameList && question.options[focus]?.label === asked.options[index]?.label;
}
