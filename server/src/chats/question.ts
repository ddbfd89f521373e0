// A question as a chat message, and which answers may be given from it.
import type { OptionDetail, Pane } from '@beckon/shared/protocol/pane';
import { type Answer, yesWord } from '@beckon/shared/ui/answer';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { lasts } from '../automation/lasting.ts';
import type { Button, Part } from './end.ts';
import { clip, line, MAX_BODY_LENGTH, shown, title, withText } from './words.ts';

/** A phone cuts a longer label without telling. */
const MAX_LABEL_LENGTH = 28;
/** Slack takes 25. */
const MAX_BUTTONS = 20;

/** The question as its message shows it. */
export interface Asked extends Pick<Pane, 'uid' | 'input_type' | 'multi' | 'secret' | 'pause'> {
  readonly promptId: string;
  readonly options: readonly Option[];
  /** The message holds all that the card in the app would, and the screen hides nothing. */
  readonly isWhole: boolean;
}

export interface Option extends Omit<OptionDetail, 'description' | 'checked'> {
  readonly label: string;
  /** From 1. */
  readonly number: number;
}

export interface QuestionMessage {
  readonly asked: Asked;
  readonly parts: readonly Part[];
  /** How to answer. The outcome takes its place. */
  readonly hint: string;
  readonly buttons: readonly Button[];
}

interface Form {
  readonly isReminder?: boolean;
  readonly mayAnswer: boolean;
  /** For the words of the pane. */
  readonly room?: number;
}

export function questionMessage(
  pane: Pane,
  { isReminder, mayAnswer, room = MAX_BODY_LENGTH }: Form,
): QuestionMessage {
  const { uid, input_type, multi, secret, pause } = pane;
  const heading = title(`${isReminder ? 'Still waiting' : 'Question'}: ${labelOf(pane)}`);
  const known = { uid, input_type, multi, secret, pause, promptId: pane.prompt_id ?? '' };
  if (secret) {
    const hint = 'It asks for a secret. Answer in Beckon, and never send it here.';
    return { asked: { ...known, options: [], isWhole: false }, parts: [heading], hint, buttons: [] };
  }

  const options = (pane.options ?? []).map((label, index): Option => {
    const { description, checked, ...detail } = pane.option_details?.[index] ?? {};
    return { ...detail, lasting: isLasting(pane, index), label: line(label), number: index + 1 };
  });
  const isListed = needsList(pane, options) || (options.length > 0 && !mayAnswer);
  const { parts, isCut } = fitted(room, [
    { text: [pane.step, pane.prompt || pane.summary].filter(Boolean).join('\n') },
    { text: pane.context ?? '', style: 'code' },
    { text: isListed ? listOf(pane) : '' },
  ]);
  const asked = { ...known, options, isWhole: !isCut && !pane.partial && !pane.reveal };
  const why = isCut ? 'This is too long to show whole.' : 'Part of this is hidden.';
  const warning = asked.isWhole ? [] : [{ text: why, style: 'bold' } as const];
  return {
    asked,
    parts: [heading, ...parts, ...warning],
    hint: mayAnswer ? hintOf(asked) : 'The relay is read-only, so answer at the desk.',
    buttons: mayAnswer ? buttonsOf(asked, isListed) : [],
  };
}

/** Why this answer cannot be given from a chat, if so. What the message does not show whole can only be refused. */
export function objectionTo({ options, isWhole, multi }: Asked, { type, value }: Answer): string | undefined {
  const picks = type === 'choice' ? [value].flat() : [];
  const picked = options.filter(({ number }) => picks.includes(number));
  if (picked.some(({ lasting }) => lasting))
    return 'That grants more than this one request. Give it in Beckon.';
  const refuses = type === 'confirm' ? value === false : !multi && picked[0]?.refuses;
  return isWhole || refuses ? undefined : 'The message does not show all of the question. Answer in Beckon.';
}

export function answerOfButton(data: string): Answer {
  if (data === 'yes' || data === 'no') return { type: 'confirm', value: data === 'yes' };
  return { type: 'choice', value: Number(data) };
}

/** Unless each option is a button that says all there is to say of it. */
function needsList(
  { multi, partial, reveal, option_details = [] }: Pane,
  options: readonly Option[],
): boolean {
  const labels = new Set(options.map(({ label }) => label));
  const isPlain = ({ label, lasting, needs_text }: Option) =>
    label !== '' && label.length <= MAX_LABEL_LENGTH && !lasting && !needs_text;
  const areAllButtons =
    !multi && !partial && !reveal && options.length <= MAX_BUTTONS && options.every(isPlain);
  return (
    !areAllButtons || labels.size < options.length || option_details.some(({ description }) => description)
  );
}

function isLasting({ options = [], option_details = [] }: Pane, index: number): true | undefined {
  const { lasting, refuses } = option_details[index] ?? {};
  return lasting || (!refuses && lasts(options[index] ?? '')) || undefined;
}

function listOf(pane: Pane): string {
  const { options = [], option_details: details } = pane;
  const rows = options.map((label, index) => {
    const { description, checked } = details?.[index] ?? {};
    const notes = [
      checked && '(ticked)',
      isLasting(pane, index) && '(lasting: only in Beckon)',
      description && `– ${description}`,
    ];
    return [`${index + 1}.`, label, ...notes].filter(Boolean).join(' ');
  });
  return rows.join('\n');
}

/** The shortest parts get their room first, so that a long command does not push out the options. */
function fitted(room: number, written: readonly Part[]): { parts: Part[]; isCut: boolean } {
  const parts = withText(written).map((part) => ({ ...part, text: shown(part.text) }));
  const isCut = parts.reduce((sum, { text }) => sum + text.length, 0) > room;
  let left = room;
  for (const [index, part] of parts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    part.text = clip(part.text, Math.floor(left / (parts.length - index)));
    left -= part.text.length;
  }
  return { parts, isCut };
}

function buttonsOf(asked: Asked, isListed: boolean): Button[] {
  const { uid, input_type, multi, options, pause } = asked;
  const yesOrNo = [
    { label: yesWord({ uid, pause }), data: 'yes' },
    ...(pause?.cancel === false ? [] : [{ label: 'Cancel', data: 'no' }]),
  ];
  const choices = options
    .filter(({ needs_text }) => !multi && !needs_text)
    .map(({ label, number }) => ({
      label: isListed ? clip(`${number}. ${label}`, MAX_LABEL_LENGTH) : label,
      data: String(number),
    }));
  return (input_type === 'confirm' ? yesOrNo : choices)
    .filter(({ data }) => !objectionTo(asked, answerOfButton(data)))
    .slice(0, MAX_BUTTONS);
}

function hintOf({ input_type, multi, options, isWhole }: Asked): string {
  if (!isWhole) return 'Answer in Beckon. From here it can only be refused.';
  if (input_type === 'text') return 'Reply to this message with your answer.';
  if (multi) return 'Reply to this message with the numbers to tick, such as 1, 3.';
  if (options.some(({ needs_text, refuses }) => needs_text && !refuses))
    return 'Or reply with your own answer.';
  if (options.some(({ refuses, takes_text, needs_text }) => refuses && (takes_text || needs_text)))
    return 'Or reply with what to do instead.';
  return options.length > MAX_BUTTONS ? 'Or reply with a number.' : '';
}
