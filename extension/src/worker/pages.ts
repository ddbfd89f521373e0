import type { News } from '../common/requests.ts';
import type { Relays } from './relays.ts';

const WINDOW_SIZE = { width: 440, height: 640 };

/** The extension's open pages, which hear of every change. */
export class Pages {
  private readonly relays: Relays;
  private readonly ports = new Set<chrome.runtime.Port>();
  private wanted: string | undefined;

  constructor(relays: Relays) {
    this.relays = relays;
    relays.subscribe(() => this.tell());
    chrome.runtime.onConnect.addListener(async (port) => {
      port.onDisconnect.addListener(() => this.ports.delete(port));
      this.ports.add(port);
      if (this.isPopupOpen) void clearNotifications();
      await relays.loaded;
      // Someone is looking, so they should not wait for the next try.
      for (const { watch } of relays.all()) if (watch.isDown) watch.open();
      this.tell();
    });
  }

  /** The toolbar's own popup closes when the person looks elsewhere. One in a tab or a window does not. */
  get isPopupOpen(): boolean {
    return [...this.ports].some(({ name, sender }) => name === 'popup' && !sender?.tab);
  }

  /** Opens the popup, on a question if one is named. */
  async openPopup(promptId?: string): Promise<void> {
    this.wanted = promptId;
    try {
      const { id } = await chrome.windows.getLastFocused();
      if (id !== undefined) await chrome.windows.update(id, { focused: true });
      await chrome.action.openPopup();
    } catch {
      // There is no window, or the browser opens a popup only for a gesture of its own choosing.
      await chrome.windows.create({ type: 'popup', url: 'popup.html', ...WINDOW_SIZE });
    }
  }

  private tell(): void {
    if (this.ports.size === 0) return;
    const news: News = { relays: this.relays.all().map(({ view }) => view), wanted: this.wanted };
    for (const port of this.ports) {
      if (port.name === 'popup') this.wanted = undefined;
      try {
        port.postMessage(news);
      } catch {
        // It has closed, and the news of that is still on its way.
        this.ports.delete(port);
      }
    }
  }
}

/** They would lie over the popup, which shows all that they tell. */
async function clearNotifications(): Promise<void> {
  for (const id of Object.keys(await chrome.notifications.getAll())) await chrome.notifications.clear(id);
}
