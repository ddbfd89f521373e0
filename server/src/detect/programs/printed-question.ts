import { type Asking, makeQuestion } from '../question.ts';
import type { Observation } from '../reading.ts';
import { type LinePrompt, readLinePrompt } from '../shapes/line-prompt.ts';
import { findPrintedMenu } from '../shapes/printed-menu.ts';
import { isReplPrompt, isShellPrompt, startsWithSign } from '../shapes/shell-prompt.ts';
import type { PrintedLine } from '../text/printed-lines.ts';
import { asksForSecret, UNTITLED_CHOICE } from '../text/wording.ts';
import { isEditingShell, isRemote, isShellSign, listeningOf } from './listening.ts';
import { outputAbove } from './output-above.ts';

/** A prompt, and the index of the line where it starts. */
interface Located extends LinePrompt {
  readonly first: number;
  readonly partial?: boolean;
  /** The cursor waits on the row below it. */
  readonly ownLine?: boolean;
}

const BARE_CUE = /^\s*(?:[>❯›»?:]{1,3}|#\?|[-=]{1,2}>)(?: |$)/;
/** Package managers open every line with one of these, and no shell or REPL does. */
const ORNAMENT = /^\s*(?:::|[-=]{1,2}>) /;
const CHOOSING = /\b(?:choice|choose|select(?:ion)?|pick|option|number|which|menu|what now)\b|\d-\d/i;
const PROGRESS = /^[^\w\p{L}]*\p{L}+ing\b/u;
const REPL_LIKE = /^\S+> /;
const TEXT_ENTRY = { kind: 'line', replies: [] } as const;

/** A question that was printed, with the cursor waiting after it or on the line below. */
export function readPrintedQuestion(
  observation: Observation,
  lines: readonly PrintedLine[],
): Asking | undefined {
  const { screen, tty } = observation;
  const index = lines.findIndex((line) => line.bottom >= screen.cursor.y);
  const current = lines[index];
  if (!current || index < lines.length - 1) return undefined;
  const texts = lines.map(({ text }) => text);
  const found = readMenu(observation, texts) ?? readPrompt(observation, texts);
  if (!found || !isBelievable(observation, found)) return undefined;

  const { type, prompt, options, draft } = found;
  const { top, partial, ...output } = outputAbove(lines, found.first);
  const isUnechoed = tty.canonical === true && tty.echo === false;
  const question = makeQuestion({
    ...output,
    type,
    prompt,
    options,
    partial: partial || found.partial === true,
    secret: type === 'text' && (isUnechoed || asksForSecret(prompt)),
    form: 'line',
    rows: { top, bottom: current.bottom },
    entry: found.entry.kind === 'line' ? { ...found.entry, remote: isRemote(observation) } : found.entry,
  });
  return { question, draft };
}

function readPrompt(observation: Observation, texts: readonly string[]): Located | undefined {
  const index = texts.length - 1;
  const current = texts[index] ?? '';
  const cue = BARE_CUE.exec(current)?.[0];
  const inLine = readLinePrompt(current);
  if (inLine && cue === undefined)
    return REPL_LIKE.test(current) && inLine.evidence !== 'hint' ? undefined : { ...inLine, first: index };
  if (inLine && isOrnamented(observation, current, inLine)) return { ...inLine, first: index };

  const first = texts.findLastIndex((text, at) => at < index && text.trim() !== '');
  const above = texts[first] ?? '';
  const isCommandLine = isShellPrompt(above) || isReplPrompt(above) || startsWithSign(above);
  // A blank line after a bare prompt is an answer, unless a cue asks anew.
  const isAdjacent = cue !== undefined || first === index - 1;
  const asked =
    isCommandLine || !isAdjacent || (cue && isShellSign(observation, cue))
      ? undefined
      : readLinePrompt(above);
  const draft = current.slice(cue?.length).trim();
  // Above a REPL's sign stands its banner or its last result.
  const isBanner =
    asked?.evidence === 'label' && (!/[:：]$/.test(asked.prompt) || listeningOf(observation) !== 'reads');
  if (asked?.draft === '' && !isBanner) return { ...asked, draft, first, ownLine: cue === undefined };

  const { canonical, echo, input } = observation.tty;
  if (canonical && echo === false && input === 'read' && draft !== '') {
    return { type: 'text', prompt: draft, draft: '', entry: TEXT_ENTRY, evidence: 'label', first: index };
  }
  return undefined;
}

/** Whether the sign that starts `line` only decorates a question, and is no cue with typing after it. */
function isOrnamented(
  observation: Observation,
  line: string,
  { prompt, draft, evidence }: LinePrompt,
): boolean {
  const hasWords = /\p{L}/u.test(prompt);
  if (!hasWords || !(ORNAMENT.test(line) || listeningOf(observation) === 'reads')) return false;
  return evidence === 'hint' || (draft === '' && line.endsWith(' '));
}

function readMenu(observation: Observation, texts: readonly string[]): Located | undefined {
  const current = texts.at(-1) ?? '';
  const cue = BARE_CUE.exec(current)?.[0] ?? (/^\d*$/.test(current.trim()) ? '' : undefined);
  if (cue !== undefined && isShellSign(observation, cue)) return undefined;
  // The prompt may stand on a line of its own, between the menu and the cursor.
  const onOwnLine = cue === undefined ? undefined : readLinePrompt(texts.at(-2) ?? '');
  const isOwnLine =
    onOwnLine?.draft === '' && !findPrintedMenu(texts.slice(0, -1)) && !BARE_CUE.test(onOwnLine.prompt);
  const asked = cue === undefined ? readLinePrompt(current) : isOwnLine ? onOwnLine : undefined;
  if ((cue === undefined && !asked) || asked?.type === 'confirm') return undefined;

  // After a wrong answer the prompt is repeated without the menu.
  const repeated = asked?.prompt ?? cue?.trim() ?? '';
  let end = texts.length - (isOwnLine ? 2 : 1);
  while (repeated !== '' && texts[end - 1]?.startsWith(repeated) && isRetry(texts[end - 1], repeated)) end--;
  const menu = findPrintedMenu(texts.slice(0, end));
  if (!menu) return undefined;

  const headingAt = texts.findLastIndex((text, at) => at < menu.first && /[\p{L}\p{N}]/u.test(text));
  const heading = isShellPrompt(texts[headingAt] ?? '') ? '' : (texts[headingAt]?.trim() ?? '');
  const invites = CHOOSING.test(asked?.prompt ?? '') || CHOOSING.test(heading) || heading.endsWith('?');
  if (!invites && (menu.mayBeProse || cue === '' || asksForSecret(asked?.prompt ?? ''))) return undefined;
  return {
    type: 'choice',
    prompt: asked?.prompt ?? (heading || UNTITLED_CHOICE),
    draft: cue === undefined ? (asked?.draft ?? '') : current.slice(cue.length).trim(),
    options: menu.options,
    entry: { kind: 'line', replies: menu.replies },
    evidence: invites || cue?.trim() === '#?' ? 'question' : 'label',
    first: !asked && heading ? headingAt : menu.first,
    partial: menu.partial,
    ownLine: cue === '',
  };
}

function isRetry(line: string | undefined, prompt: string): boolean {
  return !/\s/.test(line?.slice(prompt.length).trim() ?? '');
}

/** The less the terminal says about a reader, the more the words must say. */
function isBelievable(observation: Observation, { evidence, prompt, draft, ownLine }: Located): boolean {
  const listening = listeningOf(observation);
  if (listening === 'deaf') return false;
  if (listening === 'reads') return true;
  if (evidence === 'hint') return !/\s/.test(draft) && !(ownLine && draft !== '');
  if (ownLine || !observation.screen.cursor.visible) return false;
  const { screen, tty } = observation;
  // `read -e` leaves a space before the cursor; a command that is being typed, such as `ls a?`, does not.
  if (
    isEditingShell(observation) &&
    (draft !== '' || screen.cursor.index <= (screen.rows[screen.cursor.y]?.text.length ?? 0))
  ) {
    return false;
  }
  if (evidence === 'question') return draft === '' || listening === 'raw';
  if (PROGRESS.test(prompt) || !/[:：)\]]$/.test(prompt)) return false;
  return draft === '' || (listening === 'raw' && tty.input !== 'none' && !isRemote(observation));
}
