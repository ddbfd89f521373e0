import { join } from 'node:path';
import { type BrowserContext, chromium, type Page } from 'playwright-core';
import { button, DESKTOP, launchOptions, see } from './app.ts';
import { PATIENCE_MS } from './patience.ts';
import { ROOT, until, type World } from './world.ts';

const ONE_TRY_MS = 15_000;

const TONES = { '245,158,11': 'amber', '240,96,96': 'red', '45,212,160': 'green', '139,148,158': 'grey' };

/** The built extension, in a Chromium of its own. */
export class Extension {
  constructor(
    readonly context: BrowserContext,
    readonly origin: string,
    /** A page with the extension's APIs and none of its code, so that looking wakes no worker. */
    readonly observer: Page,
    readonly faults: string[],
  ) {}

  static async launch(options = {}, profile = ''): Promise<Extension> {
    const folder = join(ROOT, 'dist/extension/chrome');
    const launch = launchOptions();
    const args = [
      ...(launch.args ?? []),
      `--disable-extensions-except=${folder}`,
      `--load-extension=${folder}`,
    ];
    const viewport = { width: 420, height: 600 };
    const context = await chromium.launchPersistentContext(profile, {
      ...launch,
      args,
      viewport,
      screen: DESKTOP.viewport,
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const faults: string[] = [];
    context.on('weberror', (fault) => faults.push(fault.error().message));
    context.on('console', (message) => {
      const isFault = /Content.Security.Policy|^\w*Error:/i.test(message.text());
      if (isFault) faults.push(message.text());
    });
    const worker = await until('the worker', () => context.serviceWorkers()[0]);
    const origin = `chrome-extension://${new URL(worker.url()).host}`;
    const observer = context.pages()[0] ?? (await context.newPage());
    // The options page, which opens on installing, may take this blank tab meanwhile. That fails a try, or stalls it.
    await until('the observer', () => observer.goto(`${origin}/manifest.json`, { timeout: ONE_TRY_MS }));
    const extension = new Extension(context, origin, observer, faults);
    await until('the worker to be ready', () => worker.evaluate(recordCalls));
    return extension;
  }

  get worker() {
    const worker = this.context.serviceWorkers().findLast((found) => found.url().startsWith(this.origin));
    if (!worker) throw new Error('The extension has no worker.');
    return worker;
  }

  async open(name: 'popup' | 'options'): Promise<Page> {
    const page = await this.context.newPage();
    await page.goto(`${this.origin}/${name}.html`);
    return page;
  }

  /** Pairs as a person would, and gives the id of the extension's device. */
  async pair(world: World, { base = `${world.url}/`, scope = 'write' } = {}): Promise<string> {
    const { code } = (await world.api('POST', '/pairings', { scope })).body;
    const options = await this.open('options');
    await options.getByLabel('Pairing link').fill(`${base}#pair=${code}`);
    await button(options, 'Pair').click();
    await see(options, 'Paired with');
    await options.close();
    const devices = (await world.api('GET', '/devices')).body;
    return devices.findLast(({ name }) => name.startsWith('Extension in ')).id;
  }

  badge = (): Promise<string> => this.observer.evaluate(() => chrome.action.getBadgeText({}));

  title = (): Promise<string> => this.observer.evaluate(() => chrome.action.getTitle({}));

  /** The colour of the icon, with " and a mark" if it has one. */
  icon = async (): Promise<string> => {
    const { edge, corner } = await this.worker.evaluate(() => self.lastIcon);
    return TONES[edge] + (corner === '255,255,255' ? ' and a mark' : '');
  };

  /** Those that the browser has on show. */
  notifications = (): Promise<{ id: string; title: string; message: string; buttons: string[] }[]> =>
    this.worker.evaluate(async () => {
      const ids = Object.keys(await chrome.notifications.getAll());
      return self.created.filter(({ id }) => ids.includes(id));
    });

  /** No test can reach the system's notifications, so this raises the event that a press would. */
  press(id: string, index: number): Promise<void> {
    return this.worker.evaluate(
      (args) => chrome.notifications.onButtonClicked.dispatch(...args),
      [id, index],
    );
  }

  stored = (): Promise<string> =>
    this.observer.evaluate(async () => JSON.stringify(await chrome.storage.local.get()));

  async stopWorker(): Promise<void> {
    const session = await this.context.newCDPSession(this.observer);
    let isStopped = false;
    session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
      isStopped ||= versions.some(
        (one) => one.scriptURL.startsWith(this.origin) && one.runningStatus === 'stopped',
      );
    });
    await session.send('ServiceWorker.enable');
    await session.send('ServiceWorker.stopAllWorkers');
    await until('the worker to stop', () => isStopped);
    await session.detach();
  }
}

/** Runs in the worker. A browser gives back neither an icon nor a notification's words, so both are noted on their way. */
function recordCalls() {
  const { action, notifications } = chrome;
  const [setIcon, create] = [action.setIcon.bind(action), notifications.create.bind(notifications)];
  action.setIcon = (details) => {
    const pixel = (x, y) =>
      details.imageData[32].data
        .slice((y * 32 + x) * 4)
        .slice(0, 3)
        .join();
    self.lastIcon = { edge: pixel(2, 16), corner: pixel(25, 7) };
    return setIcon(details);
  };
  self.created = [];
  notifications.create = (id, options) => {
    const { title, message, buttons } = options;
    self.created.push({ id, title, message, buttons: buttons.map((one) => one.title) });
    return create(id, options);
  };
  return true;
}
