import { isUntold, type OutboxEntry } from '@beckon/shared/outbox/entry';
import { fateWords } from '@beckon/shared/ui/fate';
import type { Pages } from './pages.ts';
import type { Relay } from './relay.ts';
import type { Relays } from './relays.ts';
import { showNotification } from './show-notification.ts';

const PREFIX = 'reply:';

/** Tells of a reply that had to wait or ended badly while the popup was closed. */
export function notifyOfOutcomes(relays: Relays, pages: Pages): void {
  /** By the reply's id: the fate that its notification tells. */
  const shown = new Map<string, string>();

  relays.subscribe(() => {
    const entries = relays.all().flatMap(({ outbox }) => outbox.entries);
    for (const [id, state] of shown) {
      const now = entries.find((sent) => sent.id === id)?.fate.state;
      if (now === state || now === 'sending') continue;
      shown.delete(id);
      void chrome.notifications.clear(PREFIX + id);
    }
    if (pages.isPopupOpen) return;
    for (const relay of relays.all()) {
      if (relay.outbox.entries.some(isNews)) tell(relay, shown).catch(console.error);
    }
  });

  chrome.notifications.onClicked.addListener((id) => {
    if (!id.startsWith(PREFIX)) return;
    void chrome.notifications.clear(id);
    void pages.openPopup();
  });
}

/** A notification's button leaves no other sign that its answer only waits. */
function isNews(sent: OutboxEntry): boolean {
  return (
    isUntold(sent) || (sent.action === 'answer' && sent.fate.state === 'queued' && sent.told === undefined)
  );
}

async function tell({ outbox }: Relay, shown: Map<string, string>): Promise<void> {
  const untold = await outbox.change((entries) => {
    const found = [...entries.values()].filter(isNews);
    for (const sent of found) entries.set(sent.id, { ...sent, told: sent.fate.state });
    return found;
  });
  for (const { id, action, fate, paneLabel } of untold) {
    const { label, detail } = fateWords(action, fate);
    shown.set(id, fate.state);
    const message = detail || 'It goes when the link is back, if its question still stands.';
    await showNotification(PREFIX + id, { title: `${label}: ${paneLabel}`, message });
  }
}
