import { createHash } from 'node:crypto';
import type { Row, Screen } from './screen.ts';

/** Braille and other spinners anywhere; the stars and the blinking dot that agents put at the start of a row. */
const SPINNER = /[\u2800-\u28ff◐◓◑◒◴◷◶◵⬝■]|^[·*✢✳✶✻✽●⏺](?= )/g;
const TIMER = /\b\d+(?:\.\d+)? ?(?:ms|s|m|h)\b|\b\d+:\d\d\b/;
const WORKING = /^[·*✢✳✶✻✽] \S+…|[\u2800-\u28ff◐◓◑◒◴◷◶◵⬝]/;

/** The row may change by itself at any moment. */
export function isRestless({ text }: Row): boolean {
  return TIMER.test(text) || text.search(SPINNER) >= 0;
}

/** The screen's text without spinners, timers and spacing. */
export function steadyText({ rows }: Screen): string {
  return rows.map(({ text }) => steadyLine(text)).join('\n');
}

export function steadyLine(text: string): string {
  return steadyPiece(text, text);
}

/** Names what a screen shows, colour included: some menus mark their selection in no other way. */
export function steadyDigest(screen: Screen): string {
  const colours = screen.rows.map(({ text, runs }) => {
    if (TIMER.test(text) || WORKING.test(text)) return '';
    const pieces = runs.map(({ start, end, style }) => [
      style.sgr,
      steadyPiece(`${text.slice(start, end)} `, text),
    ]);
    return pieces.filter(([, piece]) => piece !== '').join();
  });
  return digest(steadyText(screen), ...colours);
}

export function digest(...parts: readonly (string | number | boolean | undefined)[]): string {
  return createHash('sha256').update(parts.join('\0')).digest('base64url').slice(0, 16);
}

function steadyPiece(piece: string, row: string): string {
  const steady = piece.replace(SPINNER, '').replace(/\s+/g, '');
  return TIMER.test(row) ? steady.replace(/[\d.]+/g, '0') : steady;
}
