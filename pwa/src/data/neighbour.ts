import type { RelayClient } from '@beckon/shared/client/relay-client';
import { StoredMap } from '@beckon/shared/ui/state/stored-map';
import { router } from '../router.ts';
import { access, live } from './index.ts';

/**
 * The extension opens the app with its own device's id in the address. The app keeps that, paired or not, and
 * tells the relay, so that the extension can keep quiet while the app notifies.
 */
export function followExtension(): void {
  const stored = new StoredMap<string>('neighbour', 1);
  let told: { client: RelayClient; device: string } | undefined;

  const tell = (): void => {
    const device = stored.get('extension');
    const { client } = access;
    if (!device || live.link !== 'live' || (told?.client === client && told.device === device)) return;
    told = { client, device };
    // The next start tries again.
    client.nameNeighbour(device).catch(() => {});
  };
  const read = (): void => {
    const device = router.route.params.get('extension');
    if (!device) return;
    stored.set('extension', device);
    router.replace('#/');
  };

  stored.subscribe(tell);
  live.subscribe(tell);
  router.subscribe(read);
  read();
  tell();
}
