import { type Asking, makeQuestion } from '../question.ts';
import type { Observation } from '../reading.ts';
import { findMarker } from '../shapes/marker.ts';
import type { PrintedLine } from '../text/printed-lines.ts';
import { asksForSecret } from '../text/wording.ts';
import { isRemote, isShellSign, listeningOf } from './listening.ts';
import { outputAbove } from './output-above.ts';

const CUE = /^\s*(?:[>❯›»?:]{1,3}|#\?)(?: |$)/;

/** A marker with nothing after it but an input cue and what is being typed. */
export function readPrintedMarker(
  observation: Observation,
  lines: readonly PrintedLine[],
): Asking | undefined {
  const { screen, tty } = observation;
  const texts = lines.map(({ text }) => text);
  const current = lines.at(-1);
  const isCued = CUE.test(current?.text ?? '');
  const marker = findMarker(isCued ? texts.slice(0, -1) : texts);
  if (!marker || !current || current.bottom !== screen.cursor.y) return undefined;
  if (texts.slice(marker.last + 1, -1).some((text) => text.trim() !== '')) return undefined;

  const after = marker.last < lines.length - 1 ? current.text : '';
  const draft = after.replace(CUE, '').trim();
  if (after !== '' && isShellSign(observation, after)) return undefined;
  // Text without a cue is typing only if someone reads it; otherwise it is more output.
  if (draft !== '' && (listeningOf(observation) === 'deaf' || (!isCued && tty.input === 'unknown'))) {
    return undefined;
  }

  const { type, prompt, options, replies } = marker;
  const { top, ...output } = outputAbove(lines, marker.first);
  const question = makeQuestion({
    ...output,
    type,
    prompt,
    options,
    secret: type === 'text' && ((tty.canonical === true && tty.echo === false) || asksForSecret(prompt)),
    form: 'line',
    rows: { top, bottom: current.bottom },
    witnesses: texts.slice(marker.first, marker.last + 1).filter((text) => text.trim() !== ''),
    entry: { kind: 'line', replies, enter: true, remote: isRemote(observation) },
  });
  return { question, draft };
}
