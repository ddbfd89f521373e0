import { sizeInWords } from '@beckon/shared/protocol/size';
import type { Workspace } from '@beckon/shared/protocol/workspaces';
import { killWords } from '@beckon/shared/workspaces/words';
import type { WorkspaceRecord } from './record.ts';

export type Alert = Workspace['alerts'][number];

const ALERT_FROM = 0.8;
/** Lower, so that a use that hovers at the line alerts once. */
const CALM_BELOW = 0.7;
const MAX_KILLS_SHOWN = 3;
const KILL_SHOWN_MS = 24 * 60 * 60_000;
/** A program that is started again and again is killed as often. That is one piece of news. */
const SAME_TROUBLE_MS = 60_000;

/** A change to the record, and the alert that is new in it. */
export interface AlertChange {
  readonly patch: Partial<WorkspaceRecord>;
  readonly news?: Alert;
}

export function afterMeasuring(
  { alerts, limits }: WorkspaceRecord,
  usedBytes: number,
): AlertChange | undefined {
  const share = usedBytes / limits.memory_bytes;
  const others = alerts.filter(({ kind }) => kind !== 'memory');
  if (others.length < alerts.length) return share < CALM_BELOW ? { patch: { alerts: others } } : undefined;
  if (share < ALERT_FROM) return undefined;
  const reached = `${Math.round(share * 100)}% of its ${sizeInWords(limits.memory_bytes)}`;
  const text = `Its memory has reached ${reached}. At the limit, its largest process is killed.`;
  const news = { kind: 'memory', at: new Date().toISOString(), text } as const;
  return { patch: { alerts: [...others, news] }, news };
}

/** `time` is the engine's, in nanoseconds. */
export function afterKill(
  { alerts, limits, lastKill = '0' }: WorkspaceRecord,
  time: string,
): AlertChange | undefined {
  const sinceLastMs = Number((BigInt(time) - BigInt(lastKill)) / 1_000_000n);
  if (sinceLastMs < SAME_TROUBLE_MS) return undefined;
  const at = new Date(Number(BigInt(time) / 1_000_000n)).toISOString();
  const news = { kind: 'out_of_memory', at, text: killWords(limits) } as const;
  const kills = [...alerts.filter(({ kind }) => kind === news.kind), news].slice(-MAX_KILLS_SHOWN);
  return {
    patch: { alerts: [...alerts.filter(({ kind }) => kind !== news.kind), ...kills], lastKill: time },
    news,
  };
}

export function alertsToShow({ alerts }: WorkspaceRecord): Alert[] {
  return alerts.filter(({ kind, at }) => kind === 'memory' || Date.now() - Date.parse(at) < KILL_SHOWN_MS);
}
