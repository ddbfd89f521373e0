import { squeeze } from './lines.ts';
import type { Line } from './screen.ts';

/** Fewer equal lines than this may be chance, unless one of the two lists has no more. */
const SURE_LINES = 5;
/** The same for text that was wrapped anew. */
const SURE_CHARACTERS = 400;

/**
 * Finds where a log's last lines stand in lines captured from tmux, and gives the number of captured lines
 * that the log has. Output that repeats itself fits in many places: then the one nearest `expected` wins.
 */
export function findLogEnd(
  logged: readonly Line[],
  captured: readonly Line[],
  expected: number,
): number | undefined {
  const tail = logged.map((line) => line.text).filter((text) => text !== '');
  const candidates = captured.flatMap(({ text }, index) => (text === '' ? [] : [{ text, index }]));
  const blanksAtEnd = logged.length - 1 - logged.findLastIndex((line) => line.text !== '');

  let best: { end: number; length: number } | undefined;
  for (const [at, { index }] of candidates.entries()) {
    let length = 0;
    const most = Math.min(tail.length, at + 1);
    while (length < most && tail[tail.length - 1 - length] === candidates[at - length]?.text) length++;
    if (length === 0 || length < Math.min(most, SURE_LINES)) continue;

    let end = index + 1;
    while (end - index <= blanksAtEnd && captured[end]?.text === '') end++;
    const nearer = best && Math.abs(end - expected) < Math.abs(best.end - expected);
    if (!best || length > best.length || (length === best.length && nearer)) best = { end, length };
  }
  return best?.end;
}

/** How many of the repainted lines only show the end of the log again, however they are wrapped now. */
export function countReplayed(
  logged: readonly Line[],
  repainted: readonly Line[],
  wiped: readonly Line[],
): number {
  const pieces = repainted.map((line) => squeeze(line.text));
  let left = replayedLength(squeezeAll(logged), pieces);
  if (left === 0 && countShared(wiped, repainted).wiped === 0)
    return countScattered(squeezeAll(logged), pieces);
  let count = 0;
  for (const piece of pieces) {
    if (left === 0 || piece.length > left) break;
    left -= piece.length;
    count++;
  }
  return count;
}

/** How many lines at the start of each list hold the same text, however it is wrapped. */
export function countShared(
  wiped: readonly Line[],
  repainted: readonly Line[],
): { wiped: number; repainted: number } {
  const shared = { wiped: 0, repainted: 0 };
  const at = { ...shared };
  let [one, other] = ['', ''];
  for (;;) {
    const from = one.length <= other.length ? 'wiped' : 'repainted';
    const line = (from === 'wiped' ? wiped : repainted)[at[from]++];
    if (!line) return shared;
    if (from === 'wiped') one += squeeze(line.text);
    else other += squeeze(line.text);
    if (!one.startsWith(other) && !other.startsWith(one)) return shared;
    if (one === other && one !== '') {
      Object.assign(shared, at);
      [one, other] = ['', ''];
    }
  }
}

/** The lines, other than blank ones, that `shown` does not show. */
export function linesMissingFrom(shown: readonly Line[], lines: readonly Line[]): Line[] {
  const all = squeezeAll(shown);
  return lines.filter((line) => !all.includes(squeeze(line.text)));
}

function replayedLength(logged: string, pieces: readonly string[]): number {
  const repaint = pieces.join('');
  const head = pieces.find((piece) => piece !== '');
  if (head === undefined) return 0;
  for (let at = logged.indexOf(head); at >= 0; at = logged.indexOf(head, at + 1)) {
    if (repaint.startsWith(logged.slice(at))) return logged.length - at;
  }
  // The repaint may reach further back than the lines at hand.
  if (logged.length < SURE_CHARACTERS) return 0;
  const found = repaint.indexOf(logged.slice(-SURE_CHARACTERS));
  return found < 0 ? 0 : found + SURE_CHARACTERS;
}

/**
 * A dialog taller than the screen pushes its own top into the log. The repaint that follows lacks it, so the
 * lines that it replays are in the log in order, but not at its very end.
 */
function countScattered(logged: string, pieces: readonly string[]): number {
  let at = logged.lastIndexOf(pieces.filter(Boolean).slice(0, 2).join(''));
  let [count, found] = [0, 0];
  for (const [index, piece] of pieces.entries()) {
    if (at < 0 || piece === '') continue;
    at = logged.indexOf(piece, at);
    if (at < 0) break;
    at += piece.length;
    [count, found] = [index + 1, found + 1];
  }
  return found > 1 ? count : 0;
}

function squeezeAll(lines: readonly Line[]): string {
  return squeeze(lines.map((line) => line.text).join(''));
}
