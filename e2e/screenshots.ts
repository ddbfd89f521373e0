// Takes the pictures in docs/images, of the built app running the demo:
//   node -e "import('vite').then((vite) => vite.runnerImport('./e2e/screenshots.ts'))"
// They need the fonts Inter and Symbola. `pngquant --strip --force --ext .png` then makes them small.
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import {
  answerCard,
  button,
  card,
  DESKTOP,
  goTo,
  launchBrowser,
  openApp,
  PHONE,
  see,
} from './support/app.ts';
import { Extension } from './support/extension.ts';
import { ROOT, World } from './support/world.ts';

async function capture(page: Page, name: string): Promise<void> {
  // A server's system font is seldom like a phone's. Inter is, where it is installed.
  await page.evaluate(() => document.documentElement.style.setProperty('--font', 'Inter, system-ui'));
  await button(page, 'Yes').and(page.locator(':enabled')).waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(ROOT, 'docs/images', name), animations: 'disabled' });
}

const world = new World();
const browser = await launchBrowser();
const extension = await Extension.launch({ deviceScaleFactor: 2 });
try {
  await world.start({ tmux: false, flags: ['--demo'] });
  const phone = await openApp(browser, world, [], { device: { ...PHONE, deviceScaleFactor: 2 } });
  await see(phone, 'Your turn');
  await card(phone, 'rm -rf build').waitFor();

  const wide = await openApp(browser, world, [], { device: { viewport: { width: 1440, height: 1000 } } });
  await goTo(wide, '#/dashboard');
  await see(wide.locator('bk-tile-screen'), 'esc to cancel');
  await card(wide, 'rm -rf build').getByText('Do you want').click();
  await capture(wide, 'dashboard.png');

  await answerCard(phone, 'staging database', 'Cancel');
  await answerCard(phone, 'Where should', 'Staging');
  await answerCard(phone, 'to Staging?', 'Cancel');
  await extension.pair(world);
  const popup = await extension.open('popup');
  await capture(popup, 'popup.png');

  await phone.reload();
  await capture(phone, 'inbox-phone.png');

  const desktop = await openApp(browser, world, [], { device: DESKTOP });
  await desktop
    .getByRole('complementary')
    .getByRole('link', { name: /fix-auth/ })
    .click();
  await see(desktop, 'esc to cancel');
  await capture(desktop, 'pane-desktop.png');
} finally {
  await extension.context.close();
  await browser.close();
  await world.close();
}
