import { isBlank, type LayoutRow, paragraphs } from '../text/layout.ts';
import { isMutedAt, isRed, styleAt, vividness } from '../text/styles.ts';
import { oneLine } from '../text/wording.ts';
import { mustHaveWrapped, unwrap } from '../text/wrapping.ts';
import type { Adapter } from './adapter.ts';

/** One message, tool call or notice: a row that starts at the edge or with a sign, and the rows below it. */
export interface TranscriptEntry {
  readonly kind: 'user' | 'agent' | 'spinner' | 'turn_end' | 'notice' | 'error' | 'other';
  readonly rows: LayoutRow[];
}

/** Text this far in is a notice that the agent aligns to the right, not part of a message. */
const NOTICE_INDENT = 12;
const SIGNED_KINDS = ['spinner', 'notice', 'user', 'agent', 'turn_end'] as const;

export function splitTranscript(
  adapter: Adapter,
  rows: readonly LayoutRow[],
  cols: number,
): TranscriptEntry[] {
  // The start of a long answer has scrolled away.
  const entries: TranscriptEntry[] = [{ kind: 'agent', rows: [] }];
  const lastText = rows.findLast((row) => !isBlank(row));
  for (const row of rows) {
    const current = entries.at(-1) as TranscriptEntry;
    const isAside = row === lastText && row.indent > NOTICE_INDENT && row.text.length >= cols - 3;
    const kind =
      adapter.composer.shape === 'barred'
        ? barredKind(adapter, rows, row, current)
        : signedKind(adapter, rows, row, cols);
    if (kind) entries.push({ kind, rows: [row] });
    else if (!isAside) current.rows.push(row);
  }
  return entries;
}

export function lastUserMessage(
  adapter: Adapter,
  entries: readonly TranscriptEntry[],
  cols: number,
): string | undefined {
  const rows = entries.findLast((entry) => entry.kind === 'user')?.rows ?? [];
  // At the very top, a message may be half scrolled away or covered by a notice.
  if (rows[0]?.bar !== undefined && rows[0].y < 6) return undefined;
  const words = (paragraphs(rows)[0] ?? []).filter((row) => !adapter.transcript.user_tag.test(row.text));
  return wordsOf(adapter, words, cols) || undefined;
}

export function firstGroup(pattern: RegExp, text: string): string | undefined {
  return pattern.exec(text)?.slice(1).find(Boolean);
}

/** A paragraph on one line, without its sign, and up to the result that follows it. */
export function wordsOf({ transcript }: Adapter, rows: readonly LayoutRow[], cols: number): string {
  const end = rows.findIndex((row, index) => index > 0 && transcript.result.test(row.text));
  const texts = rows.slice(0, end < 0 ? undefined : end).filter((row) => !isBlank(row));
  const joined = unwrap(
    texts.map((row) => row.text),
    cols,
  );
  return oneLine(joined.replace(/^[^\p{L}\p{N}]\s+/u, ''));
}

/** The kind of entry that a row starts, by its sign. */
function signedKind(
  { transcript }: Adapter,
  rows: readonly LayoutRow[],
  row: LayoutRow,
  cols: number,
): TranscriptEntry['kind'] | undefined {
  if (isBlank(row) || row.depth > 0 || row.rule === 'box-bottom' || row.rule === 'solid') return undefined;
  const kind = SIGNED_KINDS.find((name) => transcript[name].test(row.text));
  if (kind || row.indent > 0) return kind;
  const above = rows[row.y - 1];
  const isWrapped = above && !isBlank(above) && !above.rule && mustHaveWrapped(above.text, row.text, cols);
  const isWrappedShort = above?.indent === 0 && !above.rule && /^[\p{Ll}(]/u.test(row.text);
  return (isWrapped || isWrappedShort) && !row.rule && !/^[^\p{L}\p{N}] /u.test(row.text)
    ? undefined
    : 'other';
}

/** Where messages stand beside a bar, its colour tells whose they are. */
function barredKind(
  { transcript }: Adapter,
  rows: readonly LayoutRow[],
  row: LayoutRow,
  current: TranscriptEntry,
): TranscriptEntry['kind'] | undefined {
  const isBarred = (some?: LayoutRow): boolean => some?.bar !== undefined && some.bar < 4;
  if (!isBarred(row)) {
    if (isBlank(row)) return undefined;
    const kind = SIGNED_KINDS.find((name) => transcript[name].test(row.text));
    return kind ?? (current.kind === 'agent' ? undefined : 'agent');
  }
  if (isBarred(rows[row.y - 1])) return undefined;
  const colour = styleAt(row, row.bar ?? 0)?.foreground;
  const text = rows.slice(row.y, row.y + 2).find((some) => !isBlank(some));
  if (isRed(colour) && text && isMutedAt(text, text.indent)) return 'error';
  return vividness(colour) > 40 ? 'user' : 'other';
}
