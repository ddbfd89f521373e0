import { stateOf } from '@beckon/shared/ui/pane-words';
import { Store } from '@beckon/shared/ui/state/store';
import { NOTHING_HEARD } from '../common/relay-view.ts';
import { erase, outboxOf, type PairedRelay, read, write } from '../common/storage.ts';
import { Relay } from './relay.ts';

/** Events come in bursts, and each change is drawn and stored. */
const GATHER_MS = 30;

/** Every paired relay. It says when any of them has changed, and stores what the next start needs. */
export class Relays extends Store {
  readonly loaded: Promise<void> = this.load();
  private readonly relays = new Map<string, Relay>();
  /** By relay: the digest of what was stored last. */
  private readonly stored = new Map<string, string>();
  private gathering: ReturnType<typeof setTimeout> | undefined;

  all(): Relay[] {
    return [...this.relays.values()];
  }

  async get(id: string): Promise<Relay> {
    await this.loaded;
    const relay = this.relays.get(id);
    if (!relay) throw new Error('That relay is no longer paired.');
    return relay;
  }

  /** Adds a relay, or gives one a new token or address. Its outbox stays. */
  async put(paired: PairedRelay): Promise<void> {
    await this.loaded;
    const former = this.relays.get(paired.id);
    former?.stop();
    this.run(new Relay(paired, former?.heard ?? NOTHING_HEARD, () => this.gather()));
    await this.storePairings();
  }

  async remove(id: string): Promise<void> {
    (await this.get(id)).stop();
    this.relays.delete(id);
    this.stored.delete(id);
    this.gather();
    indexedDB.deleteDatabase(outboxOf(id).name);
    await Promise.all([this.storePairings(), erase(`heard:${id}`)]);
  }

  private async load(): Promise<void> {
    for (const paired of (await read('relays')) ?? []) {
      const heard = (await read(`heard:${paired.id}`)) ?? NOTHING_HEARD;
      this.run(new Relay(paired, heard, () => this.gather()));
    }
    this.gather();
  }

  private run(relay: Relay): void {
    this.relays.set(relay.paired.id, relay);
    relay.start();
    this.gather();
  }

  private gather(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      for (const relay of this.all()) this.storeHeard(relay).catch(console.error);
      this.changed();
    }, GATHER_MS);
  }

  private async storeHeard(relay: Relay): Promise<void> {
    const { id } = relay.paired;
    const digest = digestOf(relay);
    if (this.stored.get(id) === digest) return;
    this.stored.set(id, digest);
    if (relay.watch.link === 'revoked') await Promise.all([erase(`heard:${id}`), this.storePairings()]);
    else await write(`heard:${id}`, relay.heard);
  }

  private storePairings(): Promise<void> {
    const kept = ({ paired, watch }: Relay) =>
      watch.link === 'revoked' ? { ...paired, token: undefined } : paired;
    return write('relays', this.all().map(kept));
  }
}

/** Leaves out what changes all the time while an agent works, which would keep the disk busy. */
function digestOf({ heard, watch }: Relay): string {
  const panes = heard.panes.map((pane) => {
    const state = stateOf(pane);
    return state === 'running' || state === 'idle' ? [pane.uid, state, pane.turn_id] : pane;
  });
  return JSON.stringify([watch.link, heard.session?.scope, heard.session?.input, heard.quickReplies, panes]);
}
