import type { Pairing, PairingRequest } from '@beckon/shared/protocol/access';
import { pairingText } from './pairing-text.ts';
import { callRelay } from './relay-client.ts';

export async function pair(flags: { name?: string; readOnly?: boolean }): Promise<void> {
  const body: PairingRequest = { name: flags.name, scope: flags.readOnly ? 'read' : 'write' };
  const pairing = await callRelay<Pairing>('pairings', { method: 'POST', body });
  console.log(pairingText(pairing));
}
