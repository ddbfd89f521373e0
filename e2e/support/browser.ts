import type { Browser, Page } from 'playwright-core';
import { expect } from 'vitest';
import { launchBrowser, openApp, type VisitOptions } from './app.ts';
import { test as base } from './test.ts';

export * from './app.ts';

type Visit = (options?: VisitOptions) => Promise<Page>;

/** vitest sets a fixture up once for each `test` that has it. */
let launched: Promise<Browser> | undefined;

const withBrowser = base.extend<object, { browser: Browser }>({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      launched ??= launchBrowser();
      const browser = await launched;
      await use(browser);
      launched = undefined;
      await browser.close();
    },
    { scope: 'worker' },
  ],
});

function journeys(defaults: VisitOptions) {
  return withBrowser.extend<{ visit: Visit }>({
    visit: async ({ browser, world }, use) => {
      const faults: string[] = [];
      await use((options) => openApp(browser, world, faults, { ...defaults, ...options }));
      await Promise.all(browser.contexts().map((context) => context.close()));
      // An error thrown here would keep the world from being closed.
      expect.soft(faults, 'what the page reported').toEqual([]);
    },
  });
}

/** `test`, with `visit` to open the app. Any fault in one of its pages fails the case. */
export const test = journeys({});

/** The same, but quicker, for journeys in which the service worker plays no part. */
export const workerlessTest = journeys({ worker: false });
