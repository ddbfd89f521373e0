import { setImmediate as nextTurn } from 'node:timers/promises';
import { type AuditEntry, type AuditFormat, auditEntrySchema } from '@beckon/shared/protocol/input';
import type { AuditFilter, CoreReplies } from '../core.ts';

/** A page of the longest entries is under 3 MB, and is read in a few milliseconds. */
const PAGE_ENTRIES = 200;
const COLUMNS = auditEntrySchema.keyof().options;
/** Without it, Excel reads UTF-8 as the system's old code page. */
const BYTE_ORDER_MARK = '\ufeff';

/**
 * Where a formula could begin. That is not only a cell's start: a spreadsheet that expects semicolons or tabs
 * does not see the quotes, and so begins a cell after each of those and after each line break.
 */
const BEFORE_FORMULA = /^(?=[\t\r\n])|(?<=^|[;\t\r\n])(?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])/g;
const CONTROL = /[^\P{Cc}\t\r\n]/gu;

const WRITERS = {
  csv: { head: `${BYTE_ORDER_MARK}${COLUMNS.join()}\r\n`, row: csvRow },
  jsonl: { head: '', row: jsonLine },
};

/** Every entry that the filter lets through, newest first. A page is read only when the last has been taken. */
export function exportAudit(
  replies: Pick<CoreReplies, 'audit'>,
  filter: Omit<AuditFilter, 'limit'>,
  format: AuditFormat,
): ReadableStream<Uint8Array> {
  const { head, row } = WRITERS[format];
  let { before } = filter;
  return new ReadableStream({
    start(stream) {
      if (head) stream.enqueue(Buffer.from(head));
    },
    async pull(stream) {
      // A fast reader must not keep the relay from noticing questions.
      await nextTurn();
      const page = replies.audit({ ...filter, before, limit: PAGE_ENTRIES });
      before = page.at(-1)?.id;
      if (page.length > 0) stream.enqueue(Buffer.from(page.map(row).join('')));
      if (page.length < PAGE_ENTRIES) stream.close();
    },
  });
}

function csvRow(entry: AuditEntry): string {
  return `${COLUMNS.map((column) => csvCell(entry[column])).join()}\r\n`;
}

function csvCell(value: string | number | null): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${value.replace(CONTROL, '\ufffd').replace(BEFORE_FORMULA, "'").replaceAll('"', '""')}"`;
}

/** JSON.stringify leaves some characters that drive a terminal, or that some readers take for a line's end. */
function jsonLine(entry: AuditEntry): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(entry).replace(/[\p{Cc}\u2028\u2029]/gu, escaped)}\n`;
}
