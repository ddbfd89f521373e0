import type { AuditFormat } from '../protocol/input.ts';
import { Unreachable } from './errors.ts';
import { type AuditQuery, panePath, type RelayClient, withQuery } from './relay-client.ts';

export function dismissMemoryAlert(client: RelayClient, uid: string, at: string): Promise<void> {
  return client.call('DELETE', withQuery(`${panePath(uid)}/memory-alert`, { at }));
}

/** It has no time limit, since a long log over a poor link takes minutes. */
export async function fetchAudit(
  client: RelayClient,
  query: AuditQuery & { format: AuditFormat },
  signal: AbortSignal,
): Promise<Blob> {
  const response = await client.request('GET', withQuery('audit/export', query), undefined, signal);
  return response.blob().catch((cause: unknown) => {
    throw new Unreachable('The audit log did not arrive whole.', { cause });
  });
}
