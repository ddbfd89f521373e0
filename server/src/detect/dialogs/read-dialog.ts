import type { DialogRules } from '../agents/adapter.ts';
import { type Asking, makeQuestion, type QuestionParts } from '../question.ts';
import type { Option } from '../reading.ts';
import { pauseEntry } from '../shapes/line-prompt.ts';
import type { List } from '../shapes/list.ts';
import { readOptions } from '../shapes/list-options.ts';
import { isRadio } from '../shapes/list-row.ts';
import { isButtonRow, type LitChoices } from '../shapes/lit-choices.ts';
import { asksForSecret } from '../text/wording.ts';
import { type DialogBody, readBody } from './body.ts';
import type { DialogFrame } from './frame.ts';
import { readFocusedField } from './option-field.ts';
import { describeOptions } from './option-meaning.ts';

/** A picker this long may go on out of sight, with nothing to show it. */
const MAY_SCROLL_FROM = 5;
const ONLY_AN_INSTRUCTION = /^\(Select all that apply\)$/i;

/** The question that a dialog asks. `rules` are an agent's, or the cautious ones for any program. */
export function readDialog(rules: DialogRules, frame: DialogFrame): Asking {
  const body = readBody(rules, frame);
  const { control } = frame;
  switch (control.kind) {
    case 'list':
      return readList(rules, frame, control, body);
    case 'lit':
      return { question: makeQuestion({ ...body, ...litParts(rules, frame, control, body) }) };
    case 'page':
      return { question: makeQuestion({ ...body, type: 'confirm', entry: pauseEntry(control.hint) }) };
    case 'field': {
      const secret = asksForSecret(`${frame.title ?? ''} ${body.prompt}`) || /^[*•]+$/.test(control.draft);
      const isReason = rules.reason_field.test(body.prompt);
      const entry = { kind: 'field', multiline: rules.pastes && !secret, isReason } as const;
      return { question: makeQuestion({ ...body, type: 'text', secret, entry }), draft: control.draft };
    }
  }
}

function readList(rules: DialogRules, frame: DialogFrame, list: List, body: DialogBody): Asking {
  const options = describeOptions(rules, frame, readOptions(frame.layout, list), list.focus);
  const field = readFocusedField(rules, frame, list, options);
  if (field && !list.multi) {
    const question = makeQuestion({
      ...body,
      type: 'text',
      // A note on "Yes" approves whatever it says, so the card must show which one is open.
      prompt: field.lead ? `${body.prompt} ${field.lead} …` : body.prompt,
      rows: { top: body.rows.top, bottom: Math.max(body.rows.bottom, field.bottom) },
      entry: { kind: 'field', multiline: true, of: { option: field.option, prompt: body.prompt } },
    });
    const reveal = { label: 'Back to the options', keys: [field.leaveKey] };
    return { question, draft: field.draft, reveal };
  }

  const takesDigits = rules.digits_act && !options.some(({ label }) => rules.no_digits.test(label));
  const digitOf = (number = 0): string | undefined =>
    takesDigits && number > 0 && number < 10 ? String(number) : undefined;
  const scrolls = list.scrolls || body.scrolls;
  const question = makeQuestion({
    ...body,
    type: 'choice',
    context: body.context?.replace(ONLY_AN_INSTRUCTION, ''),
    options,
    partial: body.partial || scrolls,
    fieldAt: list.multi ? ownAnswerAt(list, options, field?.option) : undefined,
    multi: list.multi,
    entry: {
      kind: 'list',
      focus: list.focus,
      digits: list.items.map(({ number }) => digitOf(number)),
      editing: field !== undefined,
      submitAt: list.submitAt,
      scrolls,
      picksWithSpace: !list.multi && list.items.every(isRadio) && frame.below.some(isButtonRow),
      keys: rules.keys,
      behindComposer: frame.behindComposer,
    },
  });
  return { question, draft: field?.draft };
}

/** The option whose label is whatever has been typed into it. */
function ownAnswerAt({ submitAt }: List, options: readonly Option[], editing: number | undefined): number {
  return submitAt ? submitAt - 1 : (editing ?? options.findIndex((option) => option.needs_text));
}

function litParts(
  rules: DialogRules,
  frame: DialogFrame,
  { options, focus, horizontal }: LitChoices,
  body: DialogBody,
): Pick<QuestionParts, 'type' | 'options' | 'partial' | 'entry'> {
  const scrolls = !horizontal && options.length >= MAY_SCROLL_FROM;
  return {
    type: 'choice',
    options: describeOptions(rules, frame, options, focus),
    partial: body.partial || scrolls,
    entry: { kind: 'list', focus, digits: [], horizontal, scrolls },
  };
}
