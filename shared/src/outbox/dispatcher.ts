import { deliver, leavesOutcomeOpen, triesEndAt } from '../client/deliver.ts';
import type { RelayClient } from '../client/relay-client.ts';
import type { ReplyOutcome } from '../protocol/input.ts';
import type { Pane } from '../protocol/pane.ts';
import { add, type Ending, refusalOf, settle } from './changes.ts';
import type { Composed } from './compose.ts';
import { Courier } from './courier.ts';
import { needsAttention, type OutboxEntry } from './entry.ts';
import type { OutboxStore } from './store.ts';
import { carriedText, isSameText, standsIn } from './text.ts';

/** The pane as the person saw it when they replied. */
export type SeenPane = Pick<Pane, 'uid' | 'draft'>;

/** Takes the person's replies: in the app the page does so itself, in the extension the worker. */
export interface Dispatch {
  /** Resolves after the first try. For what is never queued, it gives the ending. */
  submit(composed: Composed, pane: SeenPane): Promise<Ending | undefined>;
  /** Sends all that may go now. */
  flush(): Promise<unknown>;
}

export interface DispatcherOptions {
  readonly store: OutboxStore;
  readonly client: () => RelayClient;
  /** The relay was heard a moment ago. */
  readonly isLinked: () => boolean;
  /** The link is known to be down, and not merely in doubt. */
  readonly isDown: () => boolean;
}

export class Dispatcher implements Dispatch {
  readonly courier: Courier;
  private readonly options: DispatcherOptions;

  constructor(options: DispatcherOptions) {
    this.options = options;
    this.courier = new Courier(options);
  }

  async submit({ entry, reply }: Composed, pane: SeenPane): Promise<Ending | undefined> {
    if (!entry.terms) return this.sendNow({ entry, reply }, pane);
    const waiting = { fate: { state: 'queued' }, terms: { ...entry.terms, waited: true } } as const;
    await this.add(this.options.isDown() ? { ...entry, ...waiting } : entry, pane);
    await this.flush();
    return undefined;
  }

  flush(): Promise<unknown[]> {
    return this.courier.flush();
  }

  /** The relay's own news of a reply, which may come before the response or long after it. */
  hear({ reply_id: id, state }: ReplyOutcome): void {
    const { store } = this.options;
    const isOurs = store.entries.some((sent) => sent.id === id);
    if (isOurs && state === 'confirmed')
      void store.change((entries) => settle(entries, id, { fate: { state } }));
  }

  /** For what is never queued: a few tries while the person is looking, and then only the outcome is asked for. */
  private async sendNow({ entry, reply }: Composed, pane: SeenPane): Promise<Ending> {
    const { store, client, isDown } = this.options;
    void this.add({ ...entry, tried: true }, pane);
    let ending: Ending = {
      fate: { state: 'refused', reason: 'There is no link, and this is never queued.' },
    };
    try {
      const deadline = triesEndAt(entry.action, entry.writtenAt);
      if (!isDown()) ending = { fate: { state: (await deliver(client(), reply, deadline)).state } };
    } catch (error) {
      ending = leavesOutcomeOpen(error) ? { fate: { state: 'unheard' } } : refusalOf(entry, error);
    }
    await store.change((entries) => settle(entries, entry.id, ending));
    return ending;
  }

  private add(sent: OutboxEntry, pane: SeenPane): Promise<void> {
    return this.options.store.change((entries) => {
      // A hand-over that was not acknowledged is repeated.
      if (entries.has(sent.id)) return;
      for (const earlier of entries.values())
        if (takesPlaceOf(sent, earlier, pane)) entries.delete(earlier.id);
      add(entries, sent);
    });
  }
}

/** A new try takes the place of an earlier one's bad news. */
function takesPlaceOf(sent: OutboxEntry, earlier: OutboxEntry, pane: SeenPane): boolean {
  const isSameTarget = earlier.uid === sent.uid && earlier.question?.prompt_id === sent.question?.prompt_id;
  if (!isSameTarget || earlier.action !== sent.action || !earlier.filed) return false;
  if (sent.action !== 'message')
    return !(standsIn(earlier, pane) && isSameText(carriedText(earlier), carriedText(sent)));
  // Where several messages were refused, each has its own notice.
  return (
    needsAttention(earlier) && !standsIn(earlier, pane) && isSameText(carriedText(earlier), carriedText(sent))
  );
}
