import type { ReactiveControllerHost } from 'lit';

/** State that says when it has changed. */
export class Store {
  private readonly listeners = new Set<() => void>();

  /** Listens until the returned function is called. */
  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of [...this.listeners]) listener();
  }
}

/** A store with nothing in it but the news that something has happened. */
export class Signal extends Store {
  raise(): void {
    this.changed();
  }
}

/** Renders an element again whenever one of the stores changes. */
export function follow(host: ReactiveControllerHost, ...stores: Store[]): void {
  let stops: (() => void)[] = [];
  host.addController({
    hostConnected() {
      stops = stores.map((store) => store.subscribe(() => host.requestUpdate()));
      host.requestUpdate();
    },
    hostDisconnected() {
      for (const stop of stops) stop();
    },
  });
}
