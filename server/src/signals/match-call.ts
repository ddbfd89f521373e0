import type { PendingCall } from '../core.ts';
import { squeeze } from '../terminal/lines.ts';

/** Fewer characters than this would match by chance. */
const MIN_EVIDENCE = 8;
/** "… first 14 lines hidden …", "[… 36 lines]", "↑ 52 more lines", or the dots between two hunks. */
const CUT = /^\s*(?:\[?(?:\.{3}|[…↑↓⋮])[ +]*(?:(?:first |last )?\d+ (?:more|lines?|hidden)\b.*)?|═+)$/;
/** A dialog's own words above the call: "Bash command", "# Shell command", "Reason: …". */
const HEADING = /^\s*(?:[?#←→] +)?\p{Lu}\p{Ll}+(?:\p{Lu}\p{Ll}+)?(?::? |:?$)/u;
/** Its own words below the call: "Redirection detected. To auto-accept, press Shift+Tab". */
const REMARK = /(?:^|\n)\p{Lu}[\p{Ll} ]+\.\s\p{Lu}[\p{L}\s,.+-]*$/u;
const NUMBERED = /^\s*\d+(?: |$)/;
const FILE_HEADER = /^(?:\+\+\+|---) /;

/** One way in which a dialog draws a call. Both sides come to text that can be compared. */
interface Drawing {
  screen(lines: readonly string[]): string;
  call(lines: readonly string[]): string;
}

const joined = (lines: readonly string[]): string => squeeze(lines.join(''));
const wordsOf = (lines: readonly string[]): string => lines.join('').replace(/[^\p{L}\p{N}]/gu, '');

const AS_IT_IS: Drawing = { screen: (lines) => joined(lines).replace(/^\$/, ''), call: joined };
/** Markdown loses its signs. */
const RENDERED: Drawing = { screen: wordsOf, call: wordsOf };
const NEW_FILE: Drawing = {
  screen: (lines) => joined(lines.map((line) => line.replace(NUMBERED, ''))),
  call: (lines) => joined(changesOf(lines).map((line) => line.replace(/^\+/, ''))),
};
/** The unchanged rows around a change come from the file, not from the call. */
const DIFF: Drawing = {
  screen: (lines) => joined(changedRows(lines)),
  call: (lines) => joined(changesOf(lines)),
};

/** If all that a card shows is part of this call, gives the card's context with the call whole. */
export function completeWith(context: string, call: PendingCall): string | undefined {
  const whole = withCall(context, call);
  const remark = REMARK.exec(context);
  if (whole !== undefined || !remark) return whole;
  return withCall(context.slice(0, remark.index), call)?.concat('\n\n', remark[0].trim());
}

function withCall(context: string, call: PendingCall): string | undefined {
  const lines = context.split('\n');
  const isNote = (line: string): boolean =>
    (call.notes ?? []).some((note) => squeeze(note).includes(squeeze(line)));
  for (let start = 0; start < lines.length; start++) {
    if (isPartOf(lines.slice(start), call)) return [...lines.slice(0, start), call.text].join('\n');
    const line = lines[start] ?? '';
    if (line.trim() !== '' && !HEADING.test(line) && !isNote(line)) return undefined;
  }
  return undefined;
}

function isPartOf(lines: readonly string[], { name, text }: PendingCall): boolean {
  if (lines[0]?.trim() === '') return false;
  const stretches: string[][] = [[]];
  for (const line of lines) {
    if (CUT.test(line)) stretches.push([]);
    else stretches.at(-1)?.push(line);
  }
  const isListing = stretches.flat().some((line) => NUMBERED.test(line));
  const drawings = [
    AS_IT_IS,
    ...(isListing ? [DIFF, NEW_FILE] : []),
    ...(/plan/i.test(name) ? [RENDERED] : []),
  ];
  return drawings.some((drawing) =>
    holdsInOrder(drawing.call(text.split('\n')), stretches.map(drawing.screen)),
  );
}

function holdsInOrder(whole: string, parts: readonly string[]): boolean {
  let from = 0;
  for (const part of parts) {
    const at = whole.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return parts.join('').length >= MIN_EVIDENCE;
}

function changesOf(diff: readonly string[]): string[] {
  const firstHunk = diff.findIndex((line) => line.startsWith('@@'));
  return diff.filter((line, index) => /^[-+]/.test(line) && !(index < firstHunk && FILE_HEADER.test(line)));
}

/** A row without a number goes on from the one above, and may repeat its sign. */
function changedRows(rows: readonly string[]): string[] {
  const changed: string[] = [];
  // One whose start is cut off is taken for a change, so that it must match too.
  let sign: string | undefined = rows[0]?.trimStart().startsWith('-') ? '-' : '+';
  for (const row of rows) {
    const text = row.replace(NUMBERED, '');
    if (text !== row) sign = /^[-+]/.exec(text)?.[0];
    const repeatsSign = text === row && row.trimStart()[0] === sign;
    if (sign) changed.push(repeatsSign ? row.trimStart().slice(1) : text);
  }
  return changed;
}
