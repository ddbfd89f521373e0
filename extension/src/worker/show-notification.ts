export interface Notice {
  readonly title: string;
  readonly message: string;
  readonly buttons?: readonly string[];
  /** It stays until it is dealt with. */
  readonly stays?: boolean;
}

/** Firefox has no buttons, and refuses a notification that asks for them. */
export const HAS_BUTTONS = chrome.runtime.getURL('').startsWith('chrome-extension:');

export async function showNotification(
  id: string,
  { title, message, buttons = [], stays }: Notice,
): Promise<void> {
  const iconUrl = chrome.runtime.getURL(chrome.runtime.getManifest().icons?.[128] ?? '');
  const extras = { buttons: buttons.map((label) => ({ title: label })), requireInteraction: stays };
  await chrome.notifications.create(id, {
    type: 'basic',
    iconUrl,
    title,
    message,
    ...(HAS_BUTTONS && extras),
  });
}
