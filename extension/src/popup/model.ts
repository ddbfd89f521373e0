import { messageOf } from '@beckon/shared/client/errors';
import type { Dispatch } from '@beckon/shared/outbox/dispatcher';
import { needsAttention, type OutboxEntry, onlyScrolled } from '@beckon/shared/outbox/entry';
import type { OutboxStore } from '@beckon/shared/outbox/store';
import type { Pane } from '@beckon/shared/protocol/pane';
import { type FateWords, fateWords } from '@beckon/shared/ui/fate';
import { Drafts } from '@beckon/shared/ui/state/drafts';
import { Replies } from '@beckon/shared/ui/state/replies';
import { Store } from '@beckon/shared/ui/state/store';
import type { RelayView } from '../common/relay-view.ts';
import { ask, followWorker, type News } from '../common/requests.ts';
import { outboxOf } from '../common/storage.ts';

/** One relay, with what the person has written to it. */
export interface Source {
  view: RelayView;
  panes: ReadonlyMap<string, Pane>;
  readonly drafts: Drafts;
  readonly replies: Replies;
}

/** All that the popup shows. */
class Model extends Store {
  /** Undefined until the stored state has been read. */
  sources: readonly Source[] | undefined;
  /** The question whose notification opened the popup. */
  wanted: string | undefined;
  /** The latest thing that became of a reply. */
  status: FateWords | undefined;

  start(): void {
    followWorker('popup', (news) => this.take(news));
  }

  /** Does something for the person, and says so if it fails. */
  async attempt(failure: string, work: Promise<unknown>): Promise<void> {
    await work.catch((error: unknown) => this.say({ label: failure, detail: messageOf(error), tone: 'bad' }));
  }

  say(status: FateWords): void {
    this.status = status;
    this.changed();
  }

  private take({ relays, wanted }: News): void {
    this.wanted ??= wanted;
    this.sources = relays.map((view) => {
      const source = this.sources?.find((known) => known.view.id === view.id) ?? this.open(view);
      source.view = view;
      source.panes = new Map(view.panes.map((pane) => [pane.uid, pane]));
      if (view.link === 'live') source.replies.prune(source.panes);
      return source;
    });
    this.changed();
  }

  private open(view: RelayView): Source {
    const drafts = new Drafts(`${view.id}:`);
    const replies = new Replies({
      ...outboxOf(view.id),
      dispatcher: (store) => throughWorker(view.id, store),
      drafts,
      report: (sent) => this.report(sent),
    });
    for (const store of [drafts, replies]) store.subscribe(() => this.changed());
    void replies.store.refresh();
    return { view, panes: new Map(), drafts, replies };
  }

  private report(sent: OutboxEntry): void {
    if (sent.fate.state === 'sending' || onlyScrolled(sent)) return;
    if (sent.action === 'keys' && !needsAttention(sent)) return;
    const { label, detail, tone } = fateWords(sent.action, sent.fate);
    this.say({ label, tone, detail: `${sent.paneLabel}: ${needsAttention(sent) ? detail : sent.words}` });
  }
}

/** The worker stores and sends each reply, so the popup may close the moment after. */
function throughWorker(relayId: string, store: OutboxStore): Dispatch {
  return {
    async submit(composed, { uid, draft }) {
      const handOver = () => ask('submit', relayId, composed, { uid, draft });
      // The browser may stop the worker midway. A reply keeps its id, and so is typed once.
      const ending = await handOver().catch(handOver);
      await store.refresh();
      return ending;
    },
    flush: () => ask('flush', relayId),
  };
}

export const model = new Model();
