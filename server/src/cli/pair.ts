import type { Pairing, PairingRequest } from '@beckon/shared/protocol/access';
import type { HttpsWay } from '@beckon/shared/protocol/https';
import { httpsText, needsHttps, pairingText } from './pairing-text.ts';
import { callRelay } from './relay-client.ts';

export async function pair(flags: { name?: string; readOnly?: boolean }): Promise<void> {
  const body: PairingRequest = { name: flags.name, scope: flags.readOnly ? 'read' : 'write' };
  const pairing = await callRelay<Pairing>('pairings', { method: 'POST', body });
  if (needsHttps(pairing)) console.log(`${httpsText(await callRelay<HttpsWay[]>('https'))}\n`);
  console.log(pairingText(pairing));
}
