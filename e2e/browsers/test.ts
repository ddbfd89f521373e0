import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test as base } from '../support/test.ts';
import type { Launch } from './driver.ts';
import { launchFirefox } from './firefox.ts';
import { LINK_STATUS, Page } from './page.ts';
import { launchWebKit } from './webkit.ts';

const LAUNCHERS: Record<string, Launch> = { firefox: launchFirefox, webkit: launchWebKit };

export const BROWSERS = Object.keys(LAUNCHERS);

/** `test`, with `visit`: it starts this browser on a new profile, and pairs it by a link to `address`. */
export function testIn(browser: string) {
  return base.extend<{ visit: (address?: string) => Promise<Page> }>({
    visit: async ({ world, task }, use) => {
      const pages: Page[] = [];
      await use(async (address = `${world.url}/`) => {
        const home = join(world.dir, `${browser}-${pages.length}`);
        mkdirSync(home, { mode: 0o700 });
        const page = new Page(browser, await LAUNCHERS[browser](home));
        pages.push(page);
        const { code } = (await world.api('POST', '/pairings', {})).body;
        await page.driver.open(`${address}#pair=${code}`);
        await page.see('Live', LINK_STATUS);
        return page;
      });
      for (const page of pages) {
        if (task.result?.state === 'fail') await page.screenshot(`failed-${task.id}`).catch(console.error);
        expect.soft(await page.driver.faults().finally(page.driver.close)).toEqual([]);
      }
    },
  });
}
