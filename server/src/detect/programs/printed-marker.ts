import type { Screen } from '../../terminal/screen.ts';
import { type Asking, makeQuestion } from '../question.ts';
import type { Observation } from '../reading.ts';
import { readLinePrompt } from '../shapes/line-prompt.ts';
import { findMarker, type Marker } from '../shapes/marker.ts';
import type { PrintedLine } from '../text/printed-lines.ts';
import { asksForSecret } from '../text/wording.ts';
import { mustHaveWrapped } from '../text/wrapping.ts';
import { isRemote, isShellSign, listeningOf } from './listening.ts';
import { outputAbove } from './output-above.ts';

const SIGN_CUE = /^\s*(?:[>❯›»?:]{1,3}|#\?)(?: |$)/;
const CUE_WORDS =
  /(?:(?:enter|type|your|an?) ){0,3}(?:answer|choice|input|number|option|reply|response|select(?:ion)?)/;
const CUE_KEYS = /[([][\w/|-]{1,20}[)\]]/;
/** "Your choice [1-3]:" or "(yes/no):" only says where to type. Any other words ask something else. */
const WORDED_CUE = new RegExp(
  String.raw`^\s*(?:${CUE_WORDS.source}(?: [([][^)\]]{1,20}[)\]])?|${CUE_KEYS.source}) ?[:>?](?: |$)`,
  'i',
);
const BLANK_OR_FENCE = /^\s*(?:```\s*)?$/;

/** A marker with nothing after it but an input cue and what is being typed. */
export function readPrintedMarker(
  observation: Observation,
  lines: readonly PrintedLine[],
): Asking | undefined {
  const { screen, tty } = observation;
  const current = lines.at(-1);
  if (current?.bottom !== screen.cursor.y) return undefined;
  const texts = lines.map(({ text }) => text);
  const cue = (SIGN_CUE.exec(current.text) ?? WORDED_CUE.exec(current.text))?.[0];
  const marker = findMarker(cue ? texts.slice(0, -1) : texts, (index) =>
    wasFolded(screen, lines[index] as PrintedLine),
  );
  if (!marker || !texts.slice(marker.last + 1, -1).every((text) => BLANK_OR_FENCE.test(text)))
    return undefined;

  const endsAtCursor = marker.last === lines.length - 1;
  const { prompt, draft } = endsAtCursor
    ? splitOffTyping(marker, current.text)
    : { prompt: marker.prompt, draft: current.text.slice(cue?.length).trim() };
  if (!endsAtCursor && !awaitsAnswer(observation, current.text, cue)) return undefined;

  const { type, options, replies } = marker;
  const { top, ...output } = outputAbove(lines, marker.first);
  const question = makeQuestion({
    ...output,
    type,
    prompt,
    options,
    secret: type === 'text' && ((tty.canonical === true && tty.echo === false) || asksForSecret(prompt)),
    form: 'line',
    rows: { top, bottom: current.bottom },
    entry: { kind: 'line', replies, enter: true, remote: isRemote(observation) },
  });
  return { question, draft };
}

/** Whether the cursor's line, below the block, holds only a cue and typing. */
function awaitsAnswer(observation: Observation, line: string, cue: string | undefined): boolean {
  if (line === '') return true;
  if (isShellSign(observation, line)) return false;
  if (line.slice(cue?.length).trim() === '') return true;
  if (listeningOf(observation) === 'deaf') return false;
  if (cue) return true;
  // Text without a cue is typing only if someone reads it, and if it is not the next question.
  const next = readLinePrompt(line);
  const isNextQuestion = next?.evidence === 'hint' || (next?.draft === '' && line.endsWith(' '));
  return observation.tty.input !== 'unknown' && !isNextQuestion;
}

/** Where a block does not end its last line, what is typed follows the prompt's own words. */
function splitOffTyping({ prompt }: Marker, line: string): { prompt: string; draft: string } {
  const asked = /[\s.]$/.test(line) || !line.endsWith(prompt.slice(-20)) ? undefined : readLinePrompt(prompt);
  return { prompt: asked?.prompt ?? prompt, draft: asked?.draft ?? '' };
}

/** Whether the program broke a line between words to fit the pane. An echoed answer is no such line. */
function wasFolded({ rows, cursor, cols }: Screen, { text, top, bottom }: PrintedLine): boolean {
  const above = rows[top - 1]?.text ?? '';
  if (bottom === cursor.y || /[?:]$/.test(above) || /^(?:\d+|yes|no)$/.test(text)) return false;
  // Many programs keep the last column free.
  return mustHaveWrapped(above, text, cols - 1);
}
