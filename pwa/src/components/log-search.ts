import { messageOf, Unreachable } from '@beckon/shared/client/errors';
import type { ReactiveControllerHost } from 'lit';
import type { Stretch } from '../data/cache/log-head.ts';
import { type Matches, searchCache } from '../data/cache/search.ts';
import { live, relay } from '../data/index.ts';

/** A search reads whole logs, so it waits for a pause in the typing. */
const PAUSE_MS = 250;

export const SEARCHED_HERE = 'Offline: searched only what this device holds.';

interface Query {
  readonly text: string;
  readonly uid: string | undefined;
  readonly onResult: (() => void) | undefined;
}

/** Searches the logs as the person types, or the cache if it must. Only the latest text's result is ever shown. */
export class LogSearch {
  result: Matches | undefined;
  /** The result is from this device, and the relay may have more. */
  searchedHere = false;
  error = '';
  private readonly host: ReactiveControllerHost;
  private readonly inMemory: (() => Stretch[]) | undefined;
  private query: Query = { text: '', uid: undefined, onResult: undefined };
  private running = new AbortController();
  private timer: number | undefined;

  constructor(host: ReactiveControllerHost, inMemory?: () => Stretch[]) {
    this.host = host;
    this.inMemory = inMemory;
    let stop: (() => void) | undefined;
    let { link } = live;
    const onChange = () => {
      if (link !== 'live' && live.link === 'live' && this.searchedHere) void this.run();
      link = live.link;
    };
    host.addController({
      hostConnected: () => {
        stop = live.subscribe(onChange);
      },
      hostDisconnected: () => stop?.(),
    });
  }

  get text(): string {
    return this.query.text;
  }

  /** Within one pane, given its `uid`. */
  find(text: string, uid?: string, onResult?: () => void): void {
    this.query = { text, uid, onResult };
    this.result = undefined;
    this.searchedHere = false;
    this.error = '';
    this.running.abort();
    clearTimeout(this.timer);
    if (text.trim()) this.timer = window.setTimeout(() => this.run(), PAUSE_MS);
    this.host.requestUpdate();
  }

  private async run(): Promise<void> {
    this.running.abort();
    this.running = new AbortController();
    const { signal } = this.running;
    const { text, uid, onResult } = this.query;
    try {
      const told = live.link === 'live' ? await relay.search(text, uid).catch(unlessUnreachable) : undefined;
      const uids = uid ? [uid] : [...live.panes.keys()];
      const result = told ?? (await searchCache({ text, uids, unsaved: this.inMemory?.(), signal }));
      if (signal.aborted) return;
      const hadMatches = Boolean(this.result?.matches.length);
      this.result = result;
      this.searchedHere = !told;
      // A reader who is at a match stays there when the link returns.
      if (!hadMatches) onResult?.();
    } catch (error) {
      if (!signal.aborted) this.error = messageOf(error);
    }
    this.host.requestUpdate();
  }
}

function unlessUnreachable(error: unknown): undefined {
  if (!(error instanceof Unreachable)) throw error;
}
