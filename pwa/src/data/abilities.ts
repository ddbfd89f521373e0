import { Store } from './store.ts';

/** What this browser has turned out to allow. */
export class Abilities extends Store {
  /** The service worker holds the whole app. */
  startsOffline = false;
  /** By Background Sync. */
  sendsWhenClosed = false;
  /** Set once a newer version of the app is ready. It loads the page again. */
  update: (() => void) | undefined;

  learn(news: Partial<Pick<Abilities, 'startsOffline' | 'sendsWhenClosed' | 'update'>>): void {
    Object.assign(this, news);
    this.changed();
  }
}
