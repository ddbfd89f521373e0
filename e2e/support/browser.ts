import type { Browser, Page } from 'playwright-core';
import { launchBrowser, openApp, type VisitOptions } from './app.ts';
import { test as base } from './test.ts';

export * from './app.ts';

/** `test`, with `visit` to open the app. Any fault in one of its pages fails the case. */
export const test = base.extend<{ visit: (options?: VisitOptions) => Promise<Page> }, { browser: Browser }>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const browser = await launchBrowser();
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  visit: async ({ browser, world }, use) => {
    const faults: string[] = [];
    await use((options) => openApp(browser, world, faults, options));
    await Promise.all(browser.contexts().map((context) => context.close()));
    if (faults.length > 0) throw new Error(`The page reported:\n${faults.join('\n')}`);
  },
});
