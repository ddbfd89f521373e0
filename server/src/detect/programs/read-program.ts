import { type Asking, waitingOn } from '../question.ts';
import type { Observation, Reading } from '../reading.ts';
import { readLinePrompt } from '../shapes/line-prompt.ts';
import { isReplPrompt, isShellCommand, isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import type { Layout } from '../text/layout.ts';
import { type PrintedLine, printedLines } from '../text/printed-lines.ts';
import { isKeyHint, oneLine } from '../text/wording.ts';
import { readDrawnField } from './drawn-field.ts';
import { readDrawnList } from './drawn-list.ts';
import { withoutGluedCommand } from './glued-command.ts';
import { findHeader } from './header.ts';
import { isEditingShell, listeningOf } from './listening.ts';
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
  if (isAtPrompt(observation, current)) return { status: 'idle', summary: oneLine(current) };

  const isViewer = VIEWER.test(command) || (observation.tty.canonical !== true && PAGER_PROMPT.test(current));
  const asking = isViewer ? readStatusRow(observation, lines) : readQuestion(observation, layout, lines);
  if (asking) return waitingOn(asking);
  if (isViewer) return { status: 'idle', summary: command };

  const summary = oneLine(lines.findLast(({ text }) => /[\p{L}\p{N}]/u.test(text))?.text ?? command);
  const listening = listeningOf(observation);
  const isAtCue = screen.cursor.visible && (startsWithSign(current) || /^\S+> /.test(current));
  if (
    listening !== 'deaf' &&
    listening !== 'reads' &&
    (isAtCue || (isEditingShell(observation) && current !== ''))
  ) {
    return { status: 'idle', summary };
  }
  const detail = mayBeWaiting(observation, layout, lines) ? 'possibly_waiting' : undefined;
  return { status: 'running', detail, summary };
}

function isAtPrompt(observation: Observation, current: string): boolean {
  const listening = listeningOf(observation);
  if (listening === 'deaf') return false;
  const row = observation.screen.rows[observation.screen.cursor.y]?.text ?? '';
  if (isEditingShell(observation) && THEMED_PROMPT.test(current)) return true;
  if (![current, row].some((text) => isShellPrompt(text) || isReplPrompt(text))) return false;
  if (listening !== 'reads' && !observation.tty.canonical) return true;
  // "Copy to me@host: 5 files > 1 GB? [y/N]" holds what looks like a prompt, but line mode gives it away.
  const isPlainShell = isShellCommand(observation.command) && /^\S*[$#%] /.test(current);
  return isPlainShell || /^\S*[$#%] $/.test(current) || readLinePrompt(current)?.draft !== '';
}

function readQuestion(
  observation: Observation,
  layout: Layout,
  lines: readonly PrintedLine[],
): Asking | undefined {
  const { screen, tty } = observation;
  const isLineMode = tty.canonical === true || listeningOf(observation) === 'deaf';
  const drawn = isLineMode ? undefined : (readDrawnList(layout) ?? readDrawnField(layout));
  if (drawn) return drawn;
  if (screen.alternate && !isLineMode) return readStatusRow(observation, lines);
  return readPrintedMarker(observation, lines) ?? readPrintedQuestion(observation, lines);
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
