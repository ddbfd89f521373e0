import { randomUUID } from 'node:crypto';
import { isRemote, listeningOf } from '../detect/programs/listening.ts';
import { outputAbove } from '../detect/programs/output-above.ts';
import { type Asking, makeQuestion } from '../detect/question.ts';
import type { Observation, Question } from '../detect/reading.ts';
import { findPrintedMenu } from '../detect/shapes/printed-menu.ts';
import { type PrintedLine, printedLines } from '../detect/text/printed-lines.ts';
import { asksForSecret, meaningOf, oneLine, UNTITLED_CHOICE } from '../detect/text/wording.ts';
import { steadyLine } from '../terminal/steady.ts';
import { percentDecode, type Sentinel } from './sequences.ts';
import { shownLine } from './shown-text.ts';

const MAX_CHOICES = 100;
const MAX_CHOICE_LENGTH = 200;
const TYPES: Readonly<Record<string, Question['type']>> = { yn: 'confirm', menu: 'choice', text: 'text' };
const UNTITLED = { confirm: 'Go ahead?', choice: UNTITLED_CHOICE, text: 'Enter an answer' };

/** What a PENDING asks for. */
export interface Request {
  readonly type: Question['type'];
  readonly pid?: string;
  readonly choices: readonly string[];
}

/** Its question, worded once and for all from the screen that came with it. */
export interface Wording extends Pick<Question, 'type' | 'prompt' | 'context' | 'options' | 'partial'> {
  readonly replies: readonly string[];
  /** Tells it from the same words asked again. */
  readonly occurrence: string;
  /** The cursor's line as the program printed it, and the line above. */
  readonly cue: string;
  readonly above: string;
}

/** Gives undefined if no safe answer could be typed. */
export function readRequest({ fields }: Sentinel): Request | undefined {
  const kind = fields.get('kind')?.toLowerCase() ?? 'text';
  const type = Object.hasOwn(TYPES, kind) ? TYPES[kind] : undefined;
  const listed = type === 'choice' ? (fields.get('choices') ?? '') : '';
  const choices = [...new Set(listed.split(',').filter(Boolean).map(percentDecode))];
  const isTypable = (choice: string): boolean =>
    choice.length <= MAX_CHOICE_LENGTH && shownLine(choice) === choice;
  if (!type || choices.length > MAX_CHOICES || !choices.every(isTypable)) return undefined;
  return { type, pid: promptIdOf(fields), choices };
}

export function promptIdOf(fields: Sentinel['fields']): string | undefined {
  const pid = fields.get('pid');
  return pid === undefined ? undefined : shownLine(percentDecode(pid));
}

/** `printed` is what the screen alone makes of it. */
export function wordQuestion(request: Request, observation: Observation, printed?: Question): Wording {
  const lines = linesToCursor(observation);
  const texts = lines.map(({ text }) => text);
  const menu = findPrintedMenu(texts.slice(0, -1));
  const shown = printed?.type === 'choice' && printed.entry.kind === 'line';
  const items = shown ? { options: printed.options, replies: printed.entry.replies } : menu;
  const choices = request.choices.length > 0 ? request.choices : (items?.replies ?? []);
  const type = request.type === 'choice' && choices.length === 0 ? 'text' : request.type;
  const optionFor = (key: string) =>
    items?.options[items.replies.indexOf(key)] ?? { label: key, ...meaningOf(key) };

  const end = type === 'choice' && menu ? menu.first : lines.length;
  const asked = texts.slice(0, end).findLastIndex((text) => /[\p{L}\p{N}]/u.test(text));
  const found = { prompt: oneLine(texts[asked] ?? ''), ...outputAbove(lines, Math.max(asked, 0)) };
  const { prompt, context, partial } = printed?.type === type ? printed : found;
  return {
    type,
    prompt: prompt || UNTITLED[type],
    context,
    partial,
    options: type === 'choice' ? choices.map(optionFor) : [],
    replies: { confirm: ['yes', 'no'], choice: choices, text: [] }[type],
    occurrence: randomUUID(),
    cue: texts.at(-1) ?? '',
    above: steadyLine(texts.at(-2) ?? ''),
  };
}

/** The question as it stands on this screen, unless more than typing has changed that. */
export function placeQuestion(wording: Wording, observation: Observation): Asking | undefined {
  const { replies, occurrence, cue, above, ...words } = wording;
  const lines = linesToCursor(observation);
  const [current, previous] = [lines.at(-1), lines.at(-2)];
  if (!current || steadyLine(previous?.text ?? '') !== above) return undefined;
  const isUntouched = steadyLine(current.text) === steadyLine(cue);
  // New text is typing only if someone reads it.
  if (!isUntouched && (!current.text.startsWith(cue) || listeningOf(observation) === 'deaf'))
    return undefined;

  const { canonical, echo } = observation.tty;
  const question = makeQuestion({
    ...words,
    identity: occurrence,
    secret: words.type === 'text' && ((canonical === true && echo === false) || asksForSecret(words.prompt)),
    form: 'line',
    rows: { top: previous?.top ?? current.top, bottom: current.bottom },
    entry: { kind: 'line', replies, enter: true, remote: isRemote(observation) },
  });
  return { question, draft: isUntouched ? undefined : current.text.slice(cue.length).trim() };
}

export function linesToCursor({ screen }: Observation): PrintedLine[] {
  return printedLines(screen).filter(({ top }) => top <= screen.cursor.y);
}
