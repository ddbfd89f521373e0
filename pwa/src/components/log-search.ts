import { messageOf } from '@beckon/shared/client/errors';
import type { SearchResult } from '@beckon/shared/protocol/output';
import type { ReactiveControllerHost } from 'lit';
import { relay } from '../data/index.ts';

/** A search reads whole logs, so it waits for a pause in the typing. */
const PAUSE_MS = 250;

/** Searches the logs as the person types. Only the latest text's result is ever shown. */
export class LogSearch {
  text = '';
  result: SearchResult | undefined;
  error = '';
  private readonly host: ReactiveControllerHost;
  private timer: number | undefined;

  constructor(host: ReactiveControllerHost) {
    this.host = host;
  }

  /** Within one pane, given its `uid`. `then` runs when the result is in. */
  find(text: string, uid?: string, then?: () => void): void {
    this.text = text;
    this.result = undefined;
    this.error = '';
    clearTimeout(this.timer);
    if (text.trim()) this.timer = window.setTimeout(() => this.run(text, uid, then), PAUSE_MS);
    this.host.requestUpdate();
  }

  private async run(text: string, uid?: string, then?: () => void): Promise<void> {
    try {
      const result = await relay.search(text, uid);
      if (text !== this.text) return;
      this.result = result;
      then?.();
    } catch (error) {
      if (text === this.text) this.error = messageOf(error);
    }
    this.host.requestUpdate();
  }
}
