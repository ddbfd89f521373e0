import type { Output, SearchResult } from '@beckon/shared/protocol/output';
import type { CoreLogs } from '../core.ts';
import type { LogStore } from './log-store.ts';
import { type Match, matchesIn, searchStored } from './search.ts';

/** What the logs need to know of a pane. */
export interface LoggedPane {
  readonly uid: string;
  readonly paneId: string;
  /** Stores the finished lines, and gives the rest. */
  flush(): Pick<Output, 'screen' | 'cols' | 'screen_id'>;
  onOutput(listener: () => void): () => void;
}

export interface LoggedPanes {
  find(id: string): LoggedPane;
  all(): LoggedPane[];
}

/** Reads and searches the stored lines together with the live screens. */
export class Logs implements CoreLogs {
  readonly #store: LogStore;
  readonly #panes: LoggedPanes;

  constructor(store: LogStore, panes: LoggedPanes) {
    this.#store = store;
    this.#panes = panes;
  }

  read(id: string, { from, limit }: { from?: number; limit: number }): Output {
    const pane = this.#panes.find(id);
    const live = pane.flush();
    const { log_id, first, end } = this.#store.extent(pane.uid);
    const start = Math.min(Math.max(from ?? end - limit, first), end);
    const lines = this.#store.read(
      pane.uid,
      start,
      Math.min(start + limit, end),
      from === undefined ? 'last' : 'first',
    );
    const next = from === undefined ? end : start + lines.length;
    const gaps = this.#store.gaps(pane.uid, next - lines.length, next);
    return { log_id, first, next, end, lines, gaps, ...live };
  }

  async search({ text, id, limit }: { text: string; id?: string; limit: number }): Promise<SearchResult> {
    const panes = id === undefined ? this.#panes.all() : [this.#panes.find(id)];
    const paneIds = new Map(panes.map((pane) => [pane.uid, pane.paneId]));
    const matches: SearchResult['matches'] = [];
    for await (const match of this.#matches(panes, text.toLowerCase(), id !== undefined)) {
      const pane_id = paneIds.get(match.uid);
      if (pane_id === undefined) continue;
      if (matches.length === limit) return { matches, more: true };
      matches.push({ ...match, pane_id });
    }
    return { matches, more: false };
  }

  watch(id: string, changed: () => void): () => void {
    return this.#panes.find(id).onOutput(changed);
  }

  async *#matches(panes: readonly LoggedPane[], wanted: string, inOnePane: boolean): AsyncGenerator<Match> {
    yield* panes.flatMap((pane) => {
      const text = pane.flush().screen.join('\n');
      return matchesIn({ uid: pane.uid, first: this.#store.extent(pane.uid).end, text }, wanted);
    });
    yield* searchStored(this.#store, wanted, inOnePane ? panes[0]?.uid : undefined);
  }
}
