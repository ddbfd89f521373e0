import type { Pairing, PairingRequest, Redeemed } from '@beckon/shared/protocol/access';
import type { HttpsWay } from '@beckon/shared/protocol/https';
import { httpsText, needsHttps, pairingText } from './pairing-text.ts';
import { callRelay } from './relay-client.ts';

export async function pair(flags: { name?: string; readOnly?: boolean; reporter?: boolean }): Promise<void> {
  if (flags.reporter) return pairReporter(flags.name);
  const body: PairingRequest = { name: flags.name, scope: flags.readOnly ? 'read' : 'write' };
  const pairing = await callRelay<Pairing>('pairings', { method: 'POST', body });
  if (needsHttps(pairing)) console.log(`${httpsText(await callRelay<HttpsWay[]>('https'))}\n`);
  console.log(pairingText(pairing));
}

/** A program opens no link, so it gets its token at once, alone on standard output. */
async function pairReporter(name = 'Reporter'): Promise<void> {
  const body: PairingRequest = { name, scope: 'report' };
  const { code } = await callRelay<Pairing>('pairings', { method: 'POST', body });
  const { token, device } = await callRelay<Redeemed>('pairings/redeem', { method: 'POST', body: { code } });
  console.error(
    `This token can report and ask, until \`beckon devices revoke ${device.id}\`. It is shown only now.`,
  );
  console.log(token);
}
