import { sizeInWords } from '../protocol/size.ts';
import type { Unpushed, Workspace } from '../protocol/workspaces.ts';

export const FIREWALL_COMMAND = 'beckon workspace firewall --apply';
export const FIREWALL_UNKNOWN = 'Its firewall cannot be checked just now.';

export const STATUS_WORDS: Record<Workspace['status'], string> = {
  provisioning: 'Provisioning',
  starting: 'Starting',
  running: 'Running',
  recycling: 'Recycling',
  stopping: 'Stopping',
  stopped: 'Stopped',
  destroying: 'Destroying',
  error: 'Failed',
};

/** Something is being done to it. */
export function isBusy({ status }: Workspace): boolean {
  return status !== 'running' && status !== 'stopped' && status !== 'error';
}

export function limitWords({ memory_bytes, cpus, processes }: Workspace['limits']): string {
  return `${sizeInWords(memory_bytes)}, ${cpus} ${cpus === 1 ? 'CPU' : 'CPUs'}, ${processes} processes`;
}

/** A kill's text names the limit at the time, which may have been changed since. */
export function wasKilledAtLimit({ alerts, limits }: Workspace): boolean {
  return alerts.some(({ text }) => text === killWords(limits));
}

export function killWords({ memory_bytes }: Workspace['limits']): string {
  return `It ran out of memory at its limit of ${sizeInWords(memory_bytes)}, so a process was killed.`;
}

export function mayLoseWork({ work, unchecked }: Unpushed): boolean {
  return work.length > 0 || unchecked !== null;
}

export function agentsEndWords({ length }: Workspace['agents']): string {
  if (length === 0) return '';
  return length === 1 ? 'Its agent ends.' : `Its ${length} agents end.`;
}

export function destructionWords({ agents, projects }: Workspace): string {
  const sentences = [
    'Its container and all its files go, for good.',
    agentsEndWords(agents),
    projects.length > 0 && `No task of ${projects.join(' or ')} can start without it.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function recyclingWords({ recycling, status }: Workspace): string {
  if (!recycling) return 'Off';
  const { after_ms, used_ms, waits_for } = recycling;
  if (status === 'recycling') return 'Now. Its agents resume afterwards.';
  if (used_ms >= after_ms) return `Due. ${waits_for ?? ''}`.trim();
  return `After ${timeWords(after_ms - used_ms)} more of use, once its agents are idle`;
}

function timeWords(ms: number): string {
  const total = Math.ceil(ms / 60_000);
  const [hours, minutes] = [Math.floor(total / 60), total % 60];
  return [hours && `${hours} h`, minutes && `${minutes} min`].filter(Boolean).join(' ');
}
