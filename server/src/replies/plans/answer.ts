import type { AnswerRequest } from '@beckon/shared/protocol/input';
import type { PauseEntry, Question, Reading, ToggleEntry, TtyState } from '../../detect/reading.ts';
import { RelayError } from '../../relay-error.ts';
import { type Answer, checkAnswer, describeAnswer } from './answer-value.ts';
import { planTicks } from './checkboxes.ts';
import { checkDraft, clearDraft } from './draft.ts';
import { planField } from './field.ts';
import { planLineReply, planLineText } from './line.ts';
import { planPick } from './list.ts';
import { composerSteps, startsShellCommand } from './message.ts';
import { invalid } from './refusals.ts';
import type { Step } from './step.ts';

export interface AnswerPlan {
  readonly steps: Step[];
  /** The answer in words, for the audit log. */
  readonly said: string;
}

/** The keys that give this answer to the open question, and no more. */
export function planAnswer(reading: Reading, request: AnswerRequest, tty: TtyState): AnswerPlan {
  const { question } = reading;
  if (!question) throw new RelayError('not_waiting', 'This pane is not asking anything.');
  const answer = checkAnswer(question, request);
  const said = describeAnswer(question, answer);
  const { draft } = reading;
  const isOwnField = question.entry.kind === 'line' || question.entry.kind === 'field';
  if (isOwnField && answer.type === 'text' && draft === answer.text && !question.focusKey) {
    return { steps: [{ keystrokes: [{ key: 'Enter' }], when: (now) => now.draft === draft }], said };
  }

  checkDraft(reading, request.replace_draft);
  const isSame = (now: Reading): boolean => now.question?.fingerprint === question.fingerprint;
  const before = [...takeFocus(question), ...(draft ? [moveDraftAway(reading, isSame, tty)] : [])];
  const [first, ...rest] = planSteps(reading, question, answer, tty);
  if (!first) return { steps: [], said };
  // Someone may start typing at the desk between this reading and the first key.
  const isReady = (now: Reading): boolean => !now.draft && (!draft || isSame(now)) && !now.question?.focusKey;
  const when = (now: Reading): boolean => isReady(now) && (first.when?.(now) ?? true);
  const steps = [...before, { ...first, when }, ...rest];
  // Without the draft below it, the dialog stands in another place.
  const moves = draft !== undefined && reading.composer !== undefined;
  return { steps: moves ? steps.map((step) => ({ ...step, followsOn: true })) : steps, said };
}

function takeFocus({ focusKey }: Question): Step[] {
  return focusKey ? [{ keystrokes: [{ key: focusKey }] }] : [];
}

/** A draft that only holds a dialog back is put aside, where the agent can do that. */
function moveDraftAway(
  { question, composer }: Reading,
  isSame: (now: Reading) => boolean,
  tty: TtyState,
): Step {
  // A terminal in line mode has no other way to edit, and would pass any other key on as text.
  if (tty.canonical) return { ...clearDraft(isSame), keystrokes: [{ key: 'C-u' }] };
  const stashKey = question?.entry.kind === 'list' ? composer?.stashKey : undefined;
  return stashKey ? { keystrokes: [{ key: stashKey }] } : clearDraft(isSame);
}

function planSteps(reading: Reading, question: Question, answer: Answer, tty: TtyState): Step[] {
  const { entry } = question;
  // Replies are listed by option, or as yes and then no.
  const position =
    answer.type === 'choice' ? (answer.picks[0] ?? 0) : answer.type === 'confirm' && !answer.yes ? 1 : 0;
  const text = answer.type === 'confirm' ? undefined : answer.text;
  switch (entry.kind) {
    case 'line':
      return text === undefined
        ? planLineReply(question, entry, entry.replies[position] ?? '', tty)
        : planLineText(entry, text, tty);
    case 'message':
      return planAsMessage(text ?? entry.replies[position] ?? '', reading);
    case 'handed':
      return [{ keystrokes: [{ text: text ?? entry.selections[position] ?? '' }] }];
    case 'field':
      return planField(question, entry, text ?? '');
    case 'pause':
      return planPause(entry, position === 0);
    case 'toggle':
      return planToggle(entry, position === 0);
    case 'list':
      return question.multi && answer.type === 'choice'
        ? planTicks(question, entry, answer.picks, answer)
        : planPick(question, entry, position, text);
  }
}

function planAsMessage(text: string, { composer }: Reading): Step[] {
  if (text.trim() === '') throw invalid('value', 'an agent cannot be sent an empty answer.');
  if (startsShellCommand(text)) throw invalid('value', 'the agent would run a leading "!" in a shell.');
  return composerSteps(text, composer);
}

function planPause({ cancel }: PauseEntry, goOn: boolean): Step[] {
  const key = goOn ? 'Enter' : cancel;
  if (!key)
    throw invalid('value', 'this prompt offers only "yes", to go on. To stop the program, press Ctrl-C.');
  return [{ keystrokes: [{ key }] }];
}

function planToggle({ value, flip }: ToggleEntry, wanted: boolean): Step[] {
  const isSet = ({ question }: Reading): boolean =>
    question?.entry.kind === 'toggle' && question.entry.value === wanted;
  const submit: Step = { keystrokes: [{ key: 'Enter' }], when: isSet };
  return value === wanted ? [submit] : [{ keystrokes: [{ key: flip }] }, submit];
}
