import { Store } from '@beckon/shared/ui/state/store';

/** What this browser has turned out to allow. */
export class Abilities extends Store {
  /** The service worker holds the whole app. */
  startsOffline = false;
  /** By Background Sync. */
  sendsWhenClosed = false;
  /** Set once a newer version of the app is ready. It loads the page again. */
  update: (() => void) | undefined;
  /** Set while the browser offers to install the app. */
  install: (() => void) | undefined;

  constructor() {
    super();
    addEventListener('beforeinstallprompt', (event) => {
      const install = (): void => {
        void (event as Event & { prompt(): Promise<unknown> }).prompt();
        this.learn({ install: undefined });
      };
      this.learn({ install });
    });
  }

  learn(news: Partial<Pick<Abilities, 'startsOffline' | 'sendsWhenClosed' | 'update' | 'install'>>): void {
    Object.assign(this, news);
    this.changed();
  }
}
