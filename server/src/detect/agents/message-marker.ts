import { makeQuestion } from '../question.ts';
import type { Question, RowRange } from '../reading.ts';
import { findMarker } from '../shapes/marker.ts';
import { withoutTimers } from '../text/wording.ts';
import { dedent, mustHaveWrapped, unwrap } from '../text/wrapping.ts';
import type { TranscriptEntry } from './transcript.ts';

/** A marker that ends the agent's last message. */
export function readMessageMarker(
  entries: readonly TranscriptEntry[],
  composer: RowRange,
  cols: number,
): Question | undefined {
  const message = entries.findLast((entry) => entry.kind !== 'turn_end');
  if (message?.kind !== 'agent') return undefined;
  const texts = message.rows.map((row) => (row.indent === 0 ? ` ${row.text.slice(1)}` : row.text));
  const marker = findMarker(texts, (index) =>
    mustHaveWrapped(texts[index - 1] ?? '', texts[index] ?? '', cols),
  );
  if (!marker || texts.slice(marker.last + 1).some((text) => /[^\s`]/.test(text))) return undefined;

  const { type, prompt, options, replies } = marker;
  const above = texts.slice(0, marker.first);
  return makeQuestion({
    type,
    prompt,
    options,
    context: dedent(above).join('\n'),
    identity: withoutTimers(unwrap(above.filter(Boolean), cols)),
    form: 'dialog',
    rows: { top: message.rows[0]?.y ?? composer.top, bottom: composer.bottom },
    witnesses: texts.slice(marker.first, marker.last + 1).filter(Boolean),
    entry: { kind: 'message', replies },
  });
}
