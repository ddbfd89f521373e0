import { type Asking, makeQuestion } from '../question.ts';
import type { Reading } from '../reading.ts';
import { readLinePrompt } from '../shapes/line-prompt.ts';
import { isBlank, type LayoutRow } from '../text/layout.ts';
import { asksForSecret } from '../text/wording.ts';
import { dedent } from '../text/wrapping.ts';
import type { Adapter } from './adapter.ts';

/** A command that the agent runs in a terminal of its own, inside a box, and that may ask in its turn. */
export interface CommandBox {
  /** It has the keys, so the composer does not. */
  readonly isFocused: boolean;
  readonly asking?: Asking;
  readonly reveal?: Reading['reveal'];
}

export function readCommandBox({ command_box }: Adapter, rows: readonly LayoutRow[]): CommandBox | undefined {
  const bottom = rows.findLastIndex((row) => row.rule === 'box-bottom');
  if (!command_box || bottom < 0) return undefined;
  const inside = rows.slice(rows.findLastIndex((row, y) => y < bottom && row.depth === 0) + 1, bottom);
  const focusKeyOf = ({ text }: LayoutRow) => command_box.unfocused.find(({ when }) => when.test(text))?.key;
  const header = inside.findLast((row) => command_box.focused.test(row.text) || focusKeyOf(row));
  if (!header) return undefined;

  const focusKey = focusKeyOf(header);
  const isFocused = focusKey === undefined;
  const output = inside.filter((row) => row.y > header.y && !isBlank(row));
  const last = output.at(-1);
  const asked = last && readLinePrompt(last.text.trim());
  // Nothing tells whether the command reads, so its words must ask.
  if (!asked || asked.evidence === 'label' || /\s/.test(asked.draft)) {
    return { isFocused, reveal: focusKey && { label: 'Type into the command', keys: [focusKey] } };
  }

  const { type, prompt, options, entry, draft } = asked;
  const question = makeQuestion({
    type,
    prompt,
    options,
    context: dedent(output.slice(0, -1).map((row) => row.text)).join('\n'),
    secret: type === 'text' && asksForSecret(prompt),
    form: 'dialog',
    rows: { top: header.y + 1, bottom: last.y },
    entry: entry.kind === 'line' ? { ...entry, enter: true } : entry,
    focusKey,
  });
  return { isFocused, asking: { question, draft } };
}
