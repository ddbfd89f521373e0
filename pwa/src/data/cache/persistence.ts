/** Undefined where the browser cannot say, as on plain http. */
export async function isPersistent(): Promise<boolean | undefined> {
  return navigator.storage?.persisted?.().catch(() => undefined);
}

/** Asks the browser never to clear the app's storage by itself. Firefox puts the question to the person. */
export async function askToPersist(): Promise<boolean> {
  return (await navigator.storage?.persist?.().catch(() => false)) ?? false;
}

/** Asks only where that shows no prompt. Settings has a button for the rest. */
export async function persistQuietly(): Promise<void> {
  if (!navigator.userAgent.includes('Firefox') && (await isPersistent()) === false) await askToPersist();
}
