import { type Asking, waitingOn } from '../question.ts';
import type { Observation, Reading } from '../reading.ts';
import { readLinePrompt } from '../shapes/line-prompt.ts';
import { isReplPrompt, isShellCommand, isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import type { Layout } from '../text/layout.ts';
import { type PrintedLine, printedLines } from '../text/printed-lines.ts';
import { isKeyHint, oneLine } from '../text/wording.ts';
import { readBareField } from './bare-field.ts';
import { readDrawnField } from './drawn-field.ts';
import { readDrawnList } from './drawn-list.ts';
import { readFinder } from './finder.ts';
import { readFramedDialog } from './framed-dialog.ts';
import { withoutGluedCommand } from './glued-command.ts';
import { findHeader } from './header.ts';
import { readKeyedQuestion } from './keyed-question.ts';
import { isEditingShell, listeningOf } from './listening.ts';
import { readLitChoices } from './lit-question.ts';
import { readPrintedMarker } from './printed-marker.ts';
import { readPrintedQuestion } from './printed-question.ts';

const VIEWER = /^(?:less|more|most|man|pager|n?vim?(?:\.\w+)?|view|nano|pico|emacs\S*|micro|hx|kak|joe)$/;
const PAGER_PROMPT = /^(?::\s*$|\(END\)|--More--|lines \d+-\d+| ?Manual page )/;
/** The signs that end a shell's prompt, wherever its theme puts them. */
const THEMED_PROMPT = /[$%❯➜λ»\ue0b0] /;
const ANSWER_KEY = /\b(?:enter|return)\b|[⏎↵]/i;

/** Reads a pane that shows no known agent. */
export function readProgram(observation: Observation, layout: Layout): Omit<Reading, 'agent'> {
  const { screen, command } = observation;
  const lines = withoutGluedCommand(observation, printedLines(screen));
  const current = lines.find((line) => line.bottom >= screen.cursor.y)?.text ?? '';
  const finder = listeningOf(observation) === 'raw' ? readFinder(layout) : undefined;
  if (finder) return asks('a finder', finder);
  const atCursor = { top: screen.cursor.y, bottom: screen.cursor.y };
  if (isAtPrompt(observation, current)) {
    return {
      status: 'idle',
      summary: oneLine(current),
      why: { rule: "program: a shell's or REPL's prompt", rows: atCursor },
    };
  }

  const isViewer = VIEWER.test(command) || (observation.tty.canonical !== true && PAGER_PROMPT.test(current));
  for (const [shape, read] of shapesFor(observation, isViewer)) {
    const asking = read(observation, layout, lines);
    if (asking) return asks(shape, withoutFlushedInput(observation, asking));
  }
  if (isViewer) return { status: 'idle', summary: command, why: { rule: 'program: a pager or an editor' } };

  const summary = lastWords(observation, layout, lines);
  const listening = listeningOf(observation);
  const isAtCue = screen.cursor.visible && (startsWithSign(current) || /^\S+> /.test(current));
  if (
    listening !== 'deaf' &&
    listening !== 'reads' &&
    (isAtCue || (isEditingShell(observation) && current !== ''))
  ) {
    return {
      status: 'idle',
      summary,
      why: { rule: 'program: a sign that waits for a command', rows: atCursor },
    };
  }
  const isUnsure = mayBeWaiting(observation, layout, lines);
  const rule = `program: no question, and ${isUnsure ? 'it may be waiting for keys' : 'no sign that it waits'}`;
  return { status: 'running', detail: isUnsure ? 'possibly_waiting' : undefined, summary, why: { rule } };
}

/** A program that draws its screen has its frames and key hints at the end, not its news. */
function lastWords({ screen, command }: Observation, layout: Layout, lines: readonly PrintedLine[]): string {
  const isDrawn = screen.alternate || !screen.cursor.visible;
  const texts = isDrawn ? layout.rows.filter((row) => !row.rule && !isKeyHint(row.text)) : lines;
  return oneLine(texts.findLast(({ text }) => /[\p{L}\p{N}]/u.test(text))?.text ?? command);
}

function asks(shape: string, asking: Asking): Omit<Reading, 'agent'> {
  return { ...waitingOn(asking), why: { rule: `program: ${shape}`, rows: asking.question.rows } };
}

/** In line mode a key that sends a signal is echoed, and throws away all that was typed before it. */
function withoutFlushedInput({ tty }: Observation, asking: Asking): Asking {
  return tty.canonical ? { ...asking, draft: asking.draft?.replace(/^.*\^[CZ\\]\s*/s, '') } : asking;
}

function isAtPrompt(observation: Observation, current: string): boolean {
  const listening = listeningOf(observation);
  // A shell shows its cursor, and a drawn screen may hold anything that looks like a prompt.
  if (listening === 'deaf' || (listening === 'raw' && !observation.screen.cursor.visible)) return false;
  const row = observation.screen.rows[observation.screen.cursor.y]?.text ?? '';
  if (isEditingShell(observation) && THEMED_PROMPT.test(current)) return true;
  if (![current, row].some((text) => isShellPrompt(text) || isReplPrompt(text))) return false;
  if (listening !== 'reads' && !observation.tty.canonical) return true;
  // "Copy to me@host: 5 files > 1 GB? [y/N]" holds what looks like a prompt, but line mode gives it away.
  const isPlainShell = isShellCommand(observation.command) && /^\S*[$#%] /.test(current);
  return isPlainShell || /^\S*[$#%] $/.test(current) || readLinePrompt(current)?.draft !== '';
}

type Shape = readonly [
  name: string,
  read: (observation: Observation, layout: Layout, lines: readonly PrintedLine[]) => Asking | undefined,
];

const DRAWN: readonly Shape[] = [
  ['a dialog in a frame', readFramedDialog],
  ['a list with a pointer', (_, layout) => readDrawnList(layout)],
  ['a list or buttons, one of them lit', (_, layout) => readLitChoices(layout)],
  ["a prompt library's field", (_, layout) => readDrawnField(layout)],
];
const PRINTED: readonly Shape[] = [
  ['a marker', (observation, _, lines) => readPrintedMarker(observation, lines)],
  ['a printed question', (observation, _, lines) => readPrintedQuestion(observation, lines)],
];
const STATUS_ROW: readonly Shape[] = [
  ['a question in the status row', (observation, _, lines) => readStatusRow(observation, lines)],
  ['a question above its keys', (_, layout) => readKeyedQuestion(layout)],
];
const BARE_FIELD: Shape = ['a field with a drawn cursor', (_, layout) => readBareField(layout)];

/** The shapes that a program with this terminal may be showing, the surest first. */
function shapesFor(observation: Observation, isViewer: boolean): readonly Shape[] {
  if (isViewer) return STATUS_ROW;
  if (observation.tty.canonical === true || listeningOf(observation) === 'deaf') return PRINTED;
  return observation.screen.alternate ? [...DRAWN, ...STATUS_ROW] : [...DRAWN, ...PRINTED, BARE_FIELD];
}

/** A full-screen program asks on its bottom row and names the keys; anything else there is a document. */
function readStatusRow(observation: Observation, lines: readonly PrintedLine[]): Asking | undefined {
  const { cursor, rows } = observation.screen;
  const current = lines.at(-1)?.text ?? '';
  if (cursor.y < rows.length - 1 || /^[:/?]/.test(current)) return undefined;
  const prompt = readLinePrompt(current);
  return prompt?.evidence === 'hint' && prompt.draft === ''
    ? readPrintedQuestion(observation, lines)
    : undefined;
}

function mayBeWaiting(observation: Observation, layout: Layout, lines: readonly PrintedLine[]): boolean {
  const listening = listeningOf(observation);
  if (listening === 'deaf' || listening === 'reads') return listening === 'reads';
  const { cursor } = observation.screen;
  const nearCursor = lines.findLast((line) => line.top <= cursor.y && line.text.trim() !== '');
  const prompt = readLinePrompt(nearCursor?.text ?? '');
  if (cursor.visible && prompt?.draft === '' && prompt.evidence !== 'label') return true;
  if (listening !== 'raw') return false;
  const hasHint = layout.rows.slice(-5).some(({ text }) => isKeyHint(text) && ANSWER_KEY.test(text));
  return hasHint || findHeader(layout, cursor.y + 1)?.row.y === cursor.y;
}
