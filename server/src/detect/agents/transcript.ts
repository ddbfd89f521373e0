import type { Reading } from '../reading.ts';
import { isBlank, type LayoutRow, paragraphs } from '../text/layout.ts';
import { oneLine } from '../text/wording.ts';
import { unwrap } from '../text/wrapping.ts';
import type { Adapter } from './adapter.ts';

/** One message, tool call or notice: a row that starts at the edge, and the indented rows below it. */
export interface TranscriptEntry {
  readonly kind: 'user' | 'agent' | 'spinner' | 'turn_end' | 'notice';
  readonly rows: LayoutRow[];
}

export type Activity = Pick<Reading, 'status' | 'detail' | 'summary'>;

/** Text this far in is a notice that the agent aligns to the right, not part of a message. */
const NOTICE_INDENT = 12;

export function splitTranscript(
  adapter: Adapter,
  rows: readonly LayoutRow[],
  cols: number,
): TranscriptEntry[] {
  // The start of a long answer has scrolled away.
  const entries: TranscriptEntry[] = [{ kind: 'agent', rows: [] }];
  for (const row of rows) {
    const isAside = row === rows.at(-1) && row.indent > NOTICE_INDENT && row.text.length >= cols - 3;
    if (row.indent === 0) entries.push({ kind: kindOf(adapter, row.text), rows: [row] });
    else if (!isAside) entries.at(-1)?.rows.push(row);
  }
  return entries;
}

export function readActivity(
  adapter: Adapter,
  entries: readonly TranscriptEntry[],
  footerRuns: boolean,
  cols: number,
): Activity {
  const { transcript } = adapter;
  // A queued message may be drawn below the spinner.
  const newest = entries.findLast((entry) => entry.kind !== 'user');
  const spinner = newest?.kind === 'spinner' ? newest : undefined;
  const last = entries.findLast((entry) => entry.kind !== 'spinner' && entry.kind !== 'turn_end');

  if (spinner || footerRuns) {
    const recent = entries.slice(-3).flatMap((entry) => paragraphs(entry.rows));
    const tool = recent.findLast((rows) => rows.some((row) => transcript.tool_running.test(row.text)));
    if (tool) return { status: 'running', detail: 'tool', summary: wordsOf(adapter, tool, cols) };
    const doing = firstGroup(transcript.spinner, spinner?.rows[0]?.text ?? '');
    return {
      status: 'running',
      detail: 'thinking',
      summary: doing ?? (lastWords(adapter, last, cols) || 'Working'),
    };
  }
  const error = last && errorOf(adapter, last, cols);
  if (error) return { status: 'error', summary: oneLine(error) };
  return { status: 'idle', summary: lastWords(adapter, last, cols) };
}

export function lastUserMessage(
  adapter: Adapter,
  entries: readonly TranscriptEntry[],
  cols: number,
): string | undefined {
  const rows = entries.findLast((entry) => entry.kind === 'user')?.rows ?? [];
  return wordsOf(adapter, paragraphs(rows)[0] ?? [], cols) || undefined;
}

export function firstGroup(pattern: RegExp, text: string): string | undefined {
  return pattern.exec(text)?.slice(1).find(Boolean);
}

function kindOf({ transcript }: Adapter, text: string): TranscriptEntry['kind'] {
  if (transcript.user.test(text)) return 'user';
  if (transcript.agent.test(text)) return 'agent';
  if (transcript.turn_end.test(text)) return 'turn_end';
  return transcript.spinner.test(text) ? 'spinner' : 'notice';
}

function errorOf(adapter: Adapter, entry: TranscriptEntry, cols: number): string | undefined {
  const { result, error } = adapter.transcript;
  const resultAt = entry.rows.findLastIndex((row) => result.test(row.text));
  const candidates = [
    entry.kind === 'user' ? [] : entry.rows,
    resultAt < 0 ? [] : entry.rows.slice(resultAt),
  ];
  return candidates
    .map((rows) => wordsOf(adapter, paragraphs(rows)[0] ?? [], cols))
    .find((text) => error.test(text));
}

function lastWords(adapter: Adapter, entry: TranscriptEntry | undefined, cols: number): string {
  if (!entry) return '';
  const resultAt = entry.rows.findLastIndex((row) => adapter.transcript.result.test(row.text));
  if (resultAt < 0 && entry.kind === 'user') return '';
  const rows = paragraphs(entry.rows.slice(Math.max(0, resultAt))).at(resultAt < 0 ? -1 : 0) ?? [];
  // A banner is drawn with blocks or in a box.
  if (entry.rows.some((row) => row.rule?.startsWith('box') || /^\s*[▀-▟]/.test(row.text))) return '';
  return wordsOf(adapter, rows, cols);
}

/** A paragraph on one line, without its sign, and up to the result that follows it. */
function wordsOf({ transcript }: Adapter, rows: readonly LayoutRow[], cols: number): string {
  const end = rows.findIndex((row, index) => index > 0 && transcript.result.test(row.text));
  const texts = rows.slice(0, end < 0 ? undefined : end).filter((row) => !isBlank(row));
  const joined = unwrap(
    texts.map((row) => row.text),
    cols,
  );
  return oneLine(joined.replace(/^[^\p{L}\p{N}]\s+/u, ''));
}
