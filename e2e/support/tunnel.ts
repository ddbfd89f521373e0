import type { Page } from 'playwright-core';
import { goTo, see, stored, type VisitOptions } from './app.ts';
import { openProxy } from './proxy.ts';
import { until } from './until.ts';
import { workerReady } from './worker.ts';
import type { World } from './world.ts';

/** The app behind a proxy, with all that it needs to go on without the link. */
export async function visitThroughProxy(
  world: World,
  visit: (options: VisitOptions) => Promise<Page>,
  prefix = '/',
) {
  const proxy = await openProxy(world, prefix);
  const page = await visit({ base: proxy.url });
  await workerReady(page);
  await until('the panes to be stored', async () => (await stored(page)).includes('"sources"'));
  const goOffline = async (): Promise<void> => {
    proxy.cut();
    await see(page, /^Offline, as of \d/);
  };
  return { page, proxy, goOffline };
}

export async function openPane(page: Page, pane: { get(): Promise<{ uid: string }> }): Promise<void> {
  await goTo(page, `#/panes/${(await pane.get()).uid}?tab=log`);
}

/** Writes a message in a pane's view, and waits until the outbox has taken it. */
export async function write(page: Page, text: string, button = 'Send'): Promise<void> {
  const field = page.getByLabel('Message to');
  await field.fill(text);
  await page.locator('bk-message-bar').getByRole('button', { name: button, exact: true }).tap();
  await until('the field to be empty', async () => (await field.inputValue()) === '');
}
