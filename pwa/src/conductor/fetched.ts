import { messageOf } from '@beckon/shared/client/errors';
import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { featureNews } from '../data/index.ts';

/** Something of the conductor's that is asked for again whenever it may have changed, one request at a time. */
export class Fetched<Value> implements ReactiveController {
  value: Value | undefined;
  error = '';
  private readonly host: ReactiveControllerHost;
  private readonly fetch: () => Promise<Value>;
  private isDue = false;
  private isUnderWay = false;
  private stopListening: (() => void) | undefined;

  constructor(host: ReactiveControllerHost, fetch: () => Promise<Value>) {
    this.host = host;
    this.fetch = fetch;
    host.addController(this);
  }

  hostConnected(): void {
    this.stopListening = featureNews.conductor.subscribe(() => this.refresh());
    void this.refresh();
  }

  hostDisconnected(): void {
    this.stopListening?.();
  }

  async refresh(): Promise<void> {
    this.isDue = true;
    if (this.isUnderWay) return;
    this.isUnderWay = true;
    while (this.isDue) {
      this.isDue = false;
      try {
        this.value = await this.fetch();
        this.error = '';
      } catch (error) {
        this.error = messageOf(error);
      }
      this.host.requestUpdate();
    }
    this.isUnderWay = false;
  }
}
