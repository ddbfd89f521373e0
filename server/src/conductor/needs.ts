import type { ConductorLink } from '@beckon/shared/protocol/conductor';
import { cut } from '../tasks/wording.ts';
import { redactText } from '../terminal/redact.ts';
import { hash, type Podium } from './podium.ts';
import { askingOf, linksIn, withNames } from './subjects.ts';

const HOUR_MS = 60 * 60_000;
const MAX_LENGTH = 1000;
export const MAX_ALERTS_AN_HOUR = 20;

/** Also as a list item, a heading or in bold, as models write it. A quotation is none. */
const NEED = /^\s*(?:[-*+] |\d+[.)] |#+ )?[*_`]{0,2}NEED[*_`]{0,2}:[*_`]{0,2}\s*(.*)$/;
const NO_NEED = /^(?:none|nothing|n\/a|-)?\.?$/i;
const FENCE = /^\s*(```|~~~)/;

/** What follows `NEED:` on each line that starts so, outside code. Where nothing does, the paragraph under it. */
export function needsIn(reply: string): string[] {
  const lines = reply.split('\n').map((line) => line.trimEnd());
  let fence: string | undefined;
  const needs = lines.flatMap((line, index) => {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (fence ?? mark) === mark) fence = fence ? undefined : mark;
    const words = fence ? undefined : NEED.exec(line)?.[1];
    if (words === undefined) return [];
    return words || paragraphAt(lines.slice(index + 1));
  });
  return needs.filter((need) => !NO_NEED.test(need));
}

function paragraphAt(lines: readonly string[]): string {
  return lines.join('\n').trimStart().split('\n\n', 1).join('');
}

/** The same words about the same asking are one need, for a day. Gives false if they were told before. */
export function raiseNeed(podium: Podium, words: string, about: readonly ConductorLink[] = []): boolean {
  const named = linksIn(podium, words).filter(({ label }) => !about.some((link) => link.label === label));
  const links = [...about, ...named];
  const text = cut(redactText(withNames(words, links)), MAX_LENGTH);
  const gist = hash(JSON.stringify([text.toLowerCase().match(/[\p{L}\p{N}]+/gu), askingOf(podium, links)]));
  const keyOn = (daysAgo: number) => `need ${gist} ${Math.floor(Date.now() / (24 * HOUR_MS)) - daysAgo}`;
  const earlier = podium.store.withKey(keyOn(0)) ?? podium.store.withKey(keyOn(1));
  if (earlier && Date.now() - Date.parse(earlier.at) < 24 * HOUR_MS) return false;
  raiseAlert(podium, { text, links, key: keyOn(0) });
  return true;
}

export function raiseAlert(
  podium: Podium,
  { text, key, links = [] }: { text: string; key: string; links?: ConductorLink[] },
): void {
  const { store, bulletins } = podium;
  if (store.withKey(key)) return;
  const sent = store.since(Date.now() - HOUR_MS, ['alert']).filter(({ state }) => state === 'done');
  if (sent.length >= MAX_ALERTS_AN_HOUR) {
    const reason = `It was not sent to your devices, which have had ${MAX_ALERTS_AN_HOUR} alerts within an hour.`;
    store.add({ kind: 'alert', state: 'refused', text, links, reason }, key);
    return;
  }
  const [{ uid, task } = {}]: Partial<ConductorLink>[] = links;
  // First: a repeat after a crash is dropped there by its id, while a need that is only logged would be lost.
  bulletins.post({ id: key, kind: 'need', title: 'The conductor needs you', text, uid, task });
  store.add({ kind: 'alert', state: 'done', text, links, asking: askingOf(podium, links) }, key);
}
