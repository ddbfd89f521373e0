import { type Asking, makeQuestion } from '../question.ts';
import type { Entry } from '../reading.ts';
import { readLinePrompt } from '../shapes/line-prompt.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { isMutedAt, styleAt, typedText } from '../text/styles.ts';
import { asksForSecret, isKeyHint } from '../text/wording.ts';
import { afterHeader, findHeader, type Header } from './header.ts';

const MASKED = /toggle visibility|\[(?:input is )?(?:hidden|masked)\]/i;
const MASK = /^[*•▪●]+$/;
const DRAWN_CURSOR = /[█_]$/;
const RADIO_PAIR = /^\s*[●○] .+ \/ [●○] /;
const WORD_PAIR = /^(\p{L}[\p{L} ]{0,20}) \/ \p{L}[\p{L} ]{0,20}$/u;
/** A hint or a validation message may stand under a field. */
const MOST_ROWS_BELOW = 2;
const SETTLE_MS = 100;

interface Field {
  readonly type: 'text' | 'confirm' | 'choice';
  readonly entry: Entry;
  readonly draft?: string;
  readonly options?: Asking['question']['options'];
}

const TEXT_FIELD: Entry = { kind: 'field', multiline: false };

/** A prompt library's text field, y/n question or toggle. */
export function readDrawnField(layout: Layout): Asking | undefined {
  const header = findHeader(layout, layout.rows.length);
  if (!header) return undefined;
  const below = layout.rows.slice(header.row.y + 1).filter((row) => !isBlank(row));
  const field = header.barred ? readBarred(below) : readInline(layout, header, below);
  if (!field) return undefined;

  const { draft = '', ...shape } = field;
  const isMasked = MASK.test(draft) || [header.row, ...below].some((row) => MASKED.test(row.text));
  const question = makeQuestion({
    ...shape,
    prompt: header.prompt,
    witnesses: header.witnesses,
    secret: field.type === 'text' && (isMasked || asksForSecret(header.prompt)),
    form: 'dialog',
    rows: { top: header.top, bottom: (below.at(-1) ?? header.row).y },
    settleMs: SETTLE_MS,
  });
  return { question, draft };
}

function readBarred(below: readonly LayoutRow[]): Field | undefined {
  if (!below.at(-1)?.text.startsWith('└')) return undefined;
  const rows = below.slice(0, -1).filter((row) => !isKeyHint(row.text));
  if (rows.some((row) => RADIO_PAIR.test(row.text))) {
    return { type: 'confirm', entry: { kind: 'line', replies: ['y', 'n'], enter: false } };
  }
  if (rows.some((row) => /^\s*[●○◻◼] /.test(row.text))) return undefined;
  const typed = rows.map((row) => typedText(row, row.indent)).join('');
  return { type: 'text', entry: TEXT_FIELD, draft: typed.replace(DRAWN_CURSOR, '') };
}

function readInline(layout: Layout, header: Header, below: readonly LayoutRow[]): Field | undefined {
  const { cursor } = layout;
  const { row } = header;
  // An answered question is left behind by the cursor.
  const hasCursor =
    cursor.y >= header.top && cursor.y <= row.y + (row.text.length >= layout.cols - 1 ? 1 : 0);
  if (below.length > MOST_ROWS_BELOW || !hasCursor) return undefined;
  const { start, typed } = afterHeader(header);
  const rest = row.text.slice(start) + (cursor.y > row.y ? (layout.rows[cursor.y]?.text ?? '') : '');

  const pair = WORD_PAIR.exec(rest);
  if (pair && row.runs.some((run) => run.start >= start && run.style.underline)) {
    const firstIsLit = styleAt(row, start)?.underline === true;
    const value = firstIsLit === /^(?:yes|on)$/i.test(pair[1] ?? '');
    return { type: 'confirm', entry: { kind: 'toggle', value, flip: firstIsLit ? 'Right' : 'Left' } };
  }
  const hinted = readLinePrompt(`${header.prompt} ${rest}`);
  if (hinted?.evidence === 'hint') {
    // Some libraries show the default, as "false", where a draft would be.
    const draft = /^(?:‣ )?(?:true|false)$/.test(hinted.draft) ? '' : hinted.draft;
    return { type: hinted.type, options: hinted.options, entry: hinted.entry, draft };
  }
  // The first letter of a placeholder may be under a drawn cursor.
  const isPlaceholder =
    isMutedAt(row, Math.min(start + 1, row.text.length - 1)) && isMutedAt(row, row.text.length - 1);
  const draft = isPlaceholder ? '' : typed.replace(/^[([][^)\]]*[)\]] ?/, '');
  return { type: 'text', entry: TEXT_FIELD, draft };
}
