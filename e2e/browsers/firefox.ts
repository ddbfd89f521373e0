import { join } from 'node:path';
import puppeteer, { type Browser } from 'puppeteer-core';
import { findFirefox } from '../../scripts/lib/system-packages.js';
import { type Driver, PHONE, scratchEnv } from './driver.ts';

/** Beyond Puppeteer's own, which stop updates and safe browsing. The tests use addresses, so no name need resolve. */
const NO_CALLING_OUT = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'dom.push.connection.enabled': false,
  'app.normandy.enabled': false,
  'browser.region.network.url': '',
  'datareporting.usage.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
  'toolkit.telemetry.server': '',
  'extensions.systemAddon.update.enabled': false,
  'identity.fxaccounts.enabled': false,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
};

/** Headless Firefox, over WebDriver BiDi. */
export function startFirefox(home: string, { args = [], preferences = {} } = {}): Promise<Browser> {
  const executablePath = findFirefox();
  if (!executablePath) throw new Error('Firefox was not found. Put it on PATH, or set FIREFOX_PATH.');
  return puppeteer.launch({
    browser: 'firefox',
    executablePath,
    args,
    userDataDir: join(home, 'profile'),
    // A release build heeds `services.settings.server` only with this variable.
    env: { ...scratchEnv(home), MOZ_REMOTE_SETTINGS_DEVTOOLS: '1', MOZ_CRASHREPORTER_DISABLE: '1' },
    extraPrefsFirefox: { ...NO_CALLING_OUT, ...preferences },
    defaultViewport: PHONE,
    timeout: 60_000,
  });
}

export async function launchFirefox(home: string): Promise<Driver> {
  const browser = await startFirefox(home);
  const page = await browser.newPage();
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(String(error)));

  return {
    version: await browser.version(),
    faults: async () => faults,
    open: async (url) => void (await page.goto(url)),
    reload: async () => void (await page.reload()),
    evaluate: (expression) => page.evaluate(expression),
    click: ({ x, y }) => page.mouse.click(x, y),
    type: (text) => page.keyboard.type(text),
    screenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}
