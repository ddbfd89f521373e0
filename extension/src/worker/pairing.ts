import { deviceName, revokeOwnDevice } from '@beckon/shared/client/device';
import { isRefused, Unreachable } from '@beckon/shared/client/errors';
import { parsePairingLink } from '@beckon/shared/client/pairing-link';
import { RelayClient } from '@beckon/shared/client/relay-client';
import { newReplyId } from '@beckon/shared/client/reply';
import { appLink } from '../common/app-links.ts';
import { permissionFor } from '../common/host-permission.ts';
import { nameOfRelay } from '../common/relay-view.ts';
import type { PairedRelay } from '../common/storage.ts';
import type { Relays } from './relays.ts';

/** Each holds a connection open. */
const MAX_RELAYS = 20;
const INTRODUCTION_MS = 15_000;

/** Redeems a link for a token of the extension's own, and gives the relay's id. */
export async function pair(relays: Relays, link: string): Promise<string> {
  const { base, code } = parsePairingLink(link);
  await relays.loaded;
  try {
    const isKnown = relays.all().some(({ paired }) => paired.base === base);
    if (!isKnown && relays.all().length >= MAX_RELAYS) {
      throw new Error(`${MAX_RELAYS} relays are paired, which is the limit. Remove one first.`);
    }
    await requireRelay(base);
    const { token, device } = await new RelayClient(base).redeem({
      code,
      name: `Extension in ${deviceName()}`,
    });
    // One relay under two addresses would count each question twice.
    const client = new RelayClient(base, token);
    const devices = await client.devices().catch(() => []);
    const former = relays
      .all()
      .find(({ paired }) => paired.base === base || devices.some(({ id }) => id === paired.deviceId));
    const paired = { id: former?.paired.id ?? newReplyId(), base, token, deviceId: device.id };
    await relays.put(paired);
    if (former) {
      // If this fails, the former entry stays listed and can be revoked by hand.
      revokeOwnDevice(new RelayClient(base, former.paired.token)).catch(() => {});
      await giveBackHost(relays, former.paired.base);
    }
    introduce(paired).catch(console.error);
    return paired.id;
  } catch (error) {
    await giveBackHost(relays, base);
    throw error instanceof Unreachable ? explained(error, base) : error;
  }
}

/** Gives whether the relay could be told. */
export async function unpair(relays: Relays, id: string): Promise<boolean> {
  const { client, paired } = await relays.get(id);
  await relays.remove(id);
  const isRevoked = await revokeOwnDevice(client).then(
    () => true,
    () => !paired.token,
  );
  await giveBackHost(relays, paired.base);
  return isRevoked;
}

/** A relay's answer to a wrong path would speak of a missing token. */
async function requireRelay(base: string): Promise<void> {
  await new RelayClient(base).health().catch((error: unknown) => {
    if (!isRefused(error, 'unauthorized')) throw error;
    throw new Error(`${nameOfRelay(base)} is not the app's address. Check the path in the link.`);
  });
}

function explained({ needsLogin }: Unreachable, base: string): Error {
  const cure = needsLogin
    ? 'is behind a sign-in. Open it in a tab and sign in, then pair again.'
    : 'cannot be reached. Check that the relay runs, and that this address opens in a tab.';
  return new Error(`${nameOfRelay(base)} ${cure}`);
}

async function giveBackHost(relays: Relays, base: string): Promise<void> {
  const hostOf = (address: string) => permissionFor(address).origins?.[0];
  if (relays.all().some(({ paired }) => hostOf(paired.base) === hostOf(base))) return;
  // The loopback hosts belong to the manifest, and cannot be given back.
  await chrome.permissions.remove(permissionFor(base)).catch(() => {});
}

/** Without a content script, an address is the only way to tell the app that it shares this browser. */
async function introduce(paired: PairedRelay): Promise<void> {
  const { id } = await chrome.tabs.create({ url: appLink(paired), active: false });
  if (id === undefined) return;
  await new Promise<void>((resolve) => {
    const done = (): void => {
      chrome.tabs.onUpdated.removeListener(watch);
      resolve();
    };
    // The app takes the name out of its address once it has stored it.
    const watch = (tabId: number, { url }: { url?: string }): void => {
      if (tabId === id && url?.startsWith(`${paired.base}#`) && !url.includes(paired.deviceId)) done();
    };
    chrome.tabs.onUpdated.addListener(watch);
    setTimeout(done, INTRODUCTION_MS);
  });
  const tab = await chrome.tabs.get(id).catch(() => undefined);
  if (tab && !tab.active) await chrome.tabs.remove(id);
}
