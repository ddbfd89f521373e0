import { RelayClient } from '@beckon/shared/client/relay-client';
import { BASE } from '../data/base.ts';
import { readKept } from '../data/kept.ts';

export async function storedToken(): Promise<string | undefined> {
  return (await readKept('token')).token;
}

/** With this device's token. Undefined while it has none. */
export async function relayClient(): Promise<RelayClient | undefined> {
  const token = await storedToken();
  return token === undefined ? undefined : new RelayClient(BASE.href, token);
}
