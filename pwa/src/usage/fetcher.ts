import { messageOf } from '@beckon/shared/client/errors';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { access, featureNews } from '../data/index.ts';

/** While a long history is read, news comes twice a second. */
const REST_MS = 2000;

/** Keeps one answer of the relay fresh while its host is shown: a request at a time, and none in a hidden tab. */
export class Fetcher<Value> implements ReactiveController {
  /** The last answer, whichever path it was for. */
  answer: { value: Value; at: number } | undefined;
  error = '';
  private readonly host: ReactiveControllerHost;
  private readonly path: () => string;
  private readonly received: ((value: Value) => void) | undefined;
  private listening: AbortController | undefined;
  private latestRequest = 0;
  private isBusy = false;
  private isStale = false;

  constructor(host: ReactiveControllerHost, path: () => string, received?: (value: Value) => void) {
    this.host = host;
    this.path = path;
    this.received = received;
    host.addController(this);
  }

  hostConnected(): void {
    this.listening = new AbortController();
    const { signal } = this.listening;
    const stop = featureNews.usage.subscribe(() => {
      this.isStale = true;
      this.loadIfStale();
    });
    signal.addEventListener('abort', stop);
    document.addEventListener('visibilitychange', () => this.loadIfStale(), { signal });
  }

  hostDisconnected(): void {
    this.listening?.abort();
  }

  async load(): Promise<void> {
    const request = ++this.latestRequest;
    this.isBusy = true;
    this.isStale = false;
    try {
      const value = await access.client.call<Value>('GET', this.path());
      if (request !== this.latestRequest) return;
      this.answer = { value, at: Date.now() };
      this.error = '';
      this.received?.(value);
    } catch (error) {
      if (request !== this.latestRequest) return;
      this.error = messageOf(error);
    }
    this.host.requestUpdate();
    setTimeout(() => {
      this.isBusy &&= request !== this.latestRequest;
      this.loadIfStale();
    }, REST_MS);
  }

  private loadIfStale(): void {
    if (this.isStale && !this.isBusy && !document.hidden && !this.listening?.signal.aborted) void this.load();
  }
}
