import type { Reading } from '../reading.ts';
import { type LayoutRow, paragraphs } from '../text/layout.ts';
import { oneLine } from '../text/wording.ts';
import { unwrap } from '../text/wrapping.ts';
import type { Adapter } from './adapter.ts';
import { firstGroup, type TranscriptEntry, wordsOf } from './transcript.ts';

export interface Activity extends Pick<Reading, 'status' | 'detail' | 'summary' | 'usageLimit' | 'reveal'> {
  readonly why: NonNullable<Reading['why']>;
}

/** What an agent shows around its composer. */
export interface Scene {
  readonly entries: readonly TranscriptEntry[];
  readonly footer: string;
  readonly title: string;
  readonly cols: number;
}

const BANNER = /\(v\d+\.\d+\.\d+\)$/;

/** What an agent that is asking nothing is doing. */
export function readActivity(adapter: Adapter, scene: Scene): Activity {
  const { entries, cols } = scene;
  const last = entries.findLast(({ kind }) => kind !== 'spinner' && kind !== 'turn_end' && kind !== 'notice');
  const work = readWork(adapter, scene, last);
  if (work) return { ...work, ...mayWait(adapter, entries) };

  const error = last && errorOf(adapter, last, cols);
  if (!error) {
    const why = { rule: `${adapter.name}: composer` };
    return { status: 'idle', summary: lastWords(adapter, last, cols), why };
  }
  const whole = last.rows.map((row) => row.text.trim()).join(' ');
  const usageLimit = adapter.transcript.usage_limit.test(error) ? whole : undefined;
  return { status: 'error', summary: oneLine(error), usageLimit, why: because(adapter, 'error', last.rows) };
}

function readWork(adapter: Adapter, scene: Scene, last: TranscriptEntry | undefined): Activity | undefined {
  const { entries, footer, title, cols } = scene;
  const { transcript } = adapter;
  // A queued message may be drawn below the spinner.
  const newest = entries.findLast(({ kind }) => kind !== 'user' && kind !== 'notice');
  const spinner = newest?.kind === 'spinner' ? newest : undefined;
  const sign =
    (adapter.footer.running.test(footer) && 'footer.running') ||
    (adapter.title.running.test(title) && 'title.running');
  if (!spinner && !sign) return undefined;

  const turn = entries.slice(entries.findLastIndex(({ kind }) => kind === 'spinner') < 0 ? -3 : -4);
  const recent = turn.flatMap((entry) => paragraphs(entry.rows));
  const tool = recent.findLast((rows) => rows.some((row) => transcript.tool_running.test(row.text)));
  if (tool) {
    const why = because(adapter, 'tool_running', tool);
    return { status: 'running', detail: 'tool', summary: wordsOf(adapter, tool, cols), why };
  }
  const doing = firstGroup(transcript.spinner, spinner?.rows[0]?.text ?? '');
  return {
    status: 'running',
    detail: 'thinking',
    summary:
      doing ?? firstGroup(adapter.footer.running, footer) ?? (lastWords(adapter, last, cols) || 'Working'),
    why: spinner ? because(adapter, 'spinner', spinner.rows) : { rule: `${adapter.name}: ${sign}` },
  };
}

/** A question that the agent has folded away, while it works on. */
function mayWait(adapter: Adapter, entries: readonly TranscriptEntry[]): Partial<Activity> {
  const rows = entries.at(-1)?.rows ?? [];
  const hint = adapter.transcript.may_wait.find(({ when }) => rows.some((row) => when.test(row.text)));
  if (!hint) return {};
  const reveal = { label: hint.label, keys: [hint.key] };
  return { detail: 'possibly_waiting', reveal, why: because(adapter, 'may_wait', rows) };
}

function because({ name }: Adapter, field: string, rows: readonly LayoutRow[]): Activity['why'] {
  const texts = rows.filter((row) => row.indent >= 0);
  return {
    rule: `${name}: transcript.${field}`,
    rows: { top: texts[0]?.y ?? 0, bottom: texts.at(-1)?.y ?? 0 },
  };
}

function errorOf(adapter: Adapter, entry: TranscriptEntry, cols: number): string | undefined {
  const { result, error } = adapter.transcript;
  const resultAt = entry.rows.findLastIndex((row) => result.test(row.text));
  const candidates = [
    entry.kind === 'user' ? [] : entry.rows,
    resultAt < 0 ? [] : entry.rows.slice(resultAt),
  ];
  const withSign = (rows: readonly LayoutRow[]): string =>
    unwrap(
      rows.map((row) => row.text),
      cols,
    );
  const failed = candidates
    .map((rows) => paragraphs(rows)[0] ?? [])
    .find(
      (rows) =>
        entry.kind === 'error' || error.test(withSign(rows)) || error.test(wordsOf(adapter, rows, cols)),
    );
  return failed && wordsOf(adapter, failed, cols);
}

function lastWords(adapter: Adapter, entry: TranscriptEntry | undefined, cols: number): string {
  if (!entry) return '';
  const resultAt = entry.rows.findLastIndex((row) => adapter.transcript.result.test(row.text));
  if (resultAt < 0 && entry.kind === 'user') return '';
  const rows = paragraphs(entry.rows.slice(Math.max(0, resultAt))).at(resultAt < 0 ? -1 : 0) ?? [];
  const isBanner = ({ text, rule }: LayoutRow): boolean =>
    rule ? rule.startsWith('box') : /^\s*[▀-▟]/.test(text) || BANNER.test(text);
  const isBare = entry.kind === 'other' && /^[\p{L}\p{N}]/u.test(entry.rows[0]?.text ?? '');
  if (isBare || entry.rows.some(isBanner)) return '';
  return wordsOf(adapter, rows, cols);
}
