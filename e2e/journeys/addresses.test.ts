import { expect } from 'vitest';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';

test('every view has an address, and Back retraces them', async ({ world, visit }) => {
  await world.start();
  const pane = await world.open('echo apples; exec sleep 900', { session: 'orchard' });
  const { uid } = await pane.listed();
  const page = await visit();
  const arrivesAt = (hash) => expect.poll(() => new URL(page.url()).hash).toBe(hash);

  await button(page, 'Menu').tap();
  await page.getByRole('link', { name: 'Panes', exact: true }).tap();
  await page.getByLabel('Filter panes').fill('orch');
  const rows = page.locator('bk-pane-list li');
  await expect.poll(() => rows.count()).toBe(1);
  await rows.tap();
  await arrivesAt(`#/panes/${uid}`);
  await button(page, 'Details').tap();
  await button(page, 'Rename').tap();
  await page.getByRole('textbox', { name: 'Name' }).fill('Harvest');
  await button(page, 'Save').tap();
  await expect.poll(() => page.title()).toBe('Harvest · Beckon');
  await page.reload();
  await button(page, 'Back').tap();
  await arrivesAt('#/panes');
  await page.goBack();
  await see(page, 'No open questions');

  await goTo(page, '#/panes/no-such-pane');
  await see(page, 'This pane is gone');

  // Opened from outside, a pane has no address behind it, even after a visit elsewhere.
  await page.goto('about:blank');
  await page.goto(`${world.url}/#/panes/${encodeURIComponent(pane.id)}`);
  await arrivesAt(`#/panes/${uid}`);
  await goTo(page, '#/audit');
  await see(page, 'Nothing has been sent yet');
  await page.goBack();
  await button(page, 'Back').tap();
  await arrivesAt('#/');
});
