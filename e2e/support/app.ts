import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type LaunchOptions,
  type Page,
} from 'playwright-core';
import { findChromium } from '../../scripts/lib/system-packages.js';
import { LEAN_CHROMIUM_FLAGS } from './chromium-flags.js';
import { PATIENCE_MS } from './patience.ts';
import type { World } from './world.ts';

export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

/** Reaches loopback under a name that makes the page an insecure context, as on a home network. */
export const PLAIN_HOST = 'beckon.test';

export interface VisitOptions {
  device?: BrowserContextOptions;
  /** The app's address, when it is not the relay's own. */
  base?: string;
  scope?: 'read' | 'write';
  /** False opens the app with no pairing code. */
  pair?: boolean;
  /** False leaves the page as in a first visit, before its service worker is installed. */
  worker?: boolean;
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch(launchOptions());
}

export function launchOptions(): LaunchOptions {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium was not found. Put it on PATH, or set CHROME_PATH.');
  const rules = `MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  const args = [`--host-resolver-rules=${rules}`, '--no-proxy-server', ...LEAN_CHROMIUM_FLAGS];
  return { executablePath, args };
}

/** Opens the app as a new device. Script errors and breaches of the security policy go into `faults`. */
export async function openApp(browser: Browser, world: World, faults: string[], options: VisitOptions = {}) {
  const { device = PHONE, base = `${world.url}/`, scope = 'write', pair = true } = options;
  const context = await browser.newContext(device);
  if (options.worker === false) await context.addInitScript(holdWorker);
  const page = await context.newPage();
  context.setDefaultTimeout(PATIENCE_MS);
  context.on('weberror', (fault) => faults.push(fault.error().message));
  context.on('console', (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });
  const code = pair ? (await world.api('POST', '/pairings', { scope })).body.code : undefined;
  await page.goto(code ? `${base}#pair=${code}` : base);
  if (pair) await page.getByText('Live', { exact: true }).waitFor();
  return page;
}

function holdWorker(): void {
  if (window === top && 'serviceWorker' in navigator)
    navigator.serviceWorker.register = () => new Promise(() => {});
}

/** Another tab of the same device, or the app opened again. */
export async function openTab(page: Page, address: string): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

export function button(within: Pick<Page, 'getByRole'>, name: string | RegExp) {
  return within.getByRole('button', { name, exact: true });
}

export function card(page: Page, text: string) {
  return page.locator('bk-question-card', { hasText: text });
}

export function see(within: Pick<Page, 'getByText'>, text: string | RegExp): Promise<void> {
  return within.getByText(text).first().waitFor();
}

export function goTo(page: Page, hash: string): Promise<void> {
  return page.evaluate((next) => location.assign(next), hash);
}

/** All that the app has stored, as one text. */
export function stored(page: Page): Promise<string> {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const all = [{ ...localStorage, ...sessionStorage }];
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        const records = database.transaction(store).objectStore(store);
        all.push(await Promise.all([done(records.getAllKeys()), done(records.getAll())]));
      }
      database.close();
    }
    return JSON.stringify(all);
  });
}

/** Headless Chromium never hides a page by itself. */
export function setHidden(page: Page, hidden: boolean): Promise<void> {
  return page.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
}

/** Waits for the card to go, since the others ignore a tap while they move into its place. */
export async function answerCard(page: Page, question: string, option: string): Promise<void> {
  await button(card(page, question), option).tap();
  await card(page, question).waitFor({ state: 'detached' });
}
