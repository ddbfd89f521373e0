import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { conductorStateWords, ENTRY_STATES } from '@beckon/shared/conductor/words';
import type { ConductorEntry, ConductorStatus } from '@beckon/shared/protocol/conductor';
import { age, duration, printableLines, printJson } from './output.ts';
import { callRelay } from './relay-client.ts';
import { type JsonFlag, readText } from './task-client.ts';

const POLL_MS = 300;
const REPLY_WITHIN_MS = 10 * 60_000;

export async function showConductor({ json }: JsonFlag): Promise<void> {
  const status = await callRelay<ConductorStatus>('conductor/status');
  if (json) printJson(status);
  else printStatus(status);
}

export async function startConductor({ fresh }: { fresh?: boolean }): Promise<void> {
  printStatus(await callRelay('conductor/start', { method: 'POST', body: { fresh } }));
}

export async function stopConductor(): Promise<void> {
  await callRelay('conductor/stop', { method: 'POST' });
  console.log('The conductor is stopped. `beckon conductor start` goes on with its conversation.');
}

export async function checkNow(): Promise<void> {
  const { changed } = await callRelay<{ changed: boolean }>('conductor/check', { method: 'POST' });
  console.log(changed ? 'It is told what has changed. See `beckon conductor log`.' : 'Nothing has changed.');
}

export function sendToConductor(text: string, route?: boolean): Promise<ConductorEntry> {
  return callRelay('conductor/message', { method: 'POST', body: { text, route, request_id: randomUUID() } });
}

export async function say(words: string[], { wait }: { wait: boolean }): Promise<void> {
  const { id } = await sendToConductor(await readText(words, 'a message'));
  if (!wait) return console.log('Queued. Its reply will be in `beckon conductor log`.');
  const deadline = performance.now() + REPLY_WITHIN_MS;
  while (performance.now() < deadline) {
    await sleep(POLL_MS);
    const [entry] = await callRelay<ConductorEntry[]>(`conductor/log?before=${id + 1}&limit=1`);
    if (entry?.reply) return console.log(printableLines(entry.reply));
    if (entry?.state === 'refused' || entry?.state === 'unsure') throw new Error(entry.reason);
    const { state, problem } = await callRelay<ConductorStatus>('conductor/status');
    if (state === 'stopped' || state === 'failed') throw new Error(problem ?? 'The conductor has stopped.');
    if (state === 'asking')
      throw new Error('Your message is queued behind a question in its pane: see `beckon status`.');
  }
  throw new Error('No reply has come yet. It will be in `beckon conductor log`.');
}

export async function showLog({ json }: JsonFlag): Promise<void> {
  const entries = await callRelay<ConductorEntry[]>('conductor/log');
  if (json) return printJson(entries);
  console.log(printableLines(entries.reverse().map(entryText).join('\n\n') || 'Its log is empty.'));
}

function entryText({ at, kind, state, text, why, reason, reply, links, device }: ConductorEntry): string {
  const head = [kind, device, ...links.map(({ label }) => label), `${age(at)} ago`, ENTRY_STATES[state]];
  const body = [text, why && `Its reason: ${why}`, reason, reply && `Conductor: ${reply}`]
    .filter(Boolean)
    .join('\n');
  return `${head.filter(Boolean).join(' · ')}\n${body.replace(/^/gm, '  ')}`;
}

function printStatus(status: ConductorStatus): void {
  const { state, agent, problem, may, warnings, folder } = status;
  const { heartbeat_minutes: minutes, next_check_at: next } = status;
  const nextMs = next ? Date.parse(next) - Date.now() : 0;
  const nextIn = nextMs >= 1000 ? `, the next in ${duration(nextMs)}` : '';
  const granted = Object.entries(may).filter(([, rights]) => rights.length > 0);
  const lines = [
    `${conductorStateWords(status)} (${agent}).${problem ? ` ${problem}` : ''}`,
    state === 'stopped' && 'Start it with `beckon conductor start`.',
    state === 'asking' && 'Answer it in the app, or see `beckon status`.',
    minutes > 0 ? `While it runs: a heartbeat every ${minutes} min${nextIn}.` : 'No heartbeat.',
    granted.length > 0 ? 'It may read and escalate, and also:' : 'It may only read and escalate.',
    ...granted.map(([project, rights]) => `  in ${project}: ${rights.join(', ')}`),
    `Your policy: ${folder}/policy.md`,
    ...warnings,
  ];
  console.log(printableLines(lines.filter(Boolean).join('\n')));
}
