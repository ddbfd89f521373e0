import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, card, DESKTOP, goTo, PHONE, see, workerlessTest as test } from '../support/browser.ts';
import { Workbench } from '../support/tasks.ts';
import { sh } from '../support/world.ts';

const SMALL_PHONE = { ...PHONE, viewport: { width: 375, height: 667 } };

function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Changes the question in the dock to a shape that the scripted agent does not draw. */
function reshapeQuestion(page, fields) {
  return page.locator('bk-pane-dock').evaluate((dock, changed) => {
    // Pinned, since the view hands the dock its pane again whenever it is redrawn.
    const pane = { ...dock.pane, ...changed };
    Object.defineProperty(dock, 'pane', { get: () => pane, set() {}, configurable: true });
    dock.requestUpdate();
  }, fields);
}

test('a tall command scrolls, and leaves every option in sight', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world, { command: 'make' });
  const { uid } = await agent.pane.waiting();
  for (const device of [PHONE, SMALL_PHONE]) {
    const page = await visit({ device });
    await goTo(page, `#/panes/${uid}`);
    await see(page.getByRole('region', { name: 'Log' }), 'esc to cancel');
    await reshapeQuestion(page, {
      context: Array.from({ length: 40 }, (_, index) => `note ${index}`).join('\n'),
      partial: true,
      options: [
        'Yes',
        'Yes, and always allow access to /home/ada/work from this project',
        'Yes, and switch to auto mode, which handles these prompts for you',
        'No',
      ],
      option_details: [{ takes_text: true }, { lasting: true }, { lasting: true }, { refuses: true }],
    });
    await see(page, 'More below');
    const refusal = await button(page, 'No').boundingBox();
    expect(refusal.y + refusal.height).toBeLessThanOrEqual(device.viewport.height);
    await page.locator('bk-context pre').press('End');
    await page.getByText('More below').waitFor({ state: 'detached' });

    await page.getByRole('link', { name: 'Read the log' }).tap();
    await button(page, 'Back to the question').tap();
    await button(page, 'No').waitFor();
  }
});

test('a question that was set aside for the log does not hide the next', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world, { command: 'make' });
  const { uid, prompt_id } = await agent.pane.waiting();
  const page = await visit();
  await goTo(page, `#/panes/${uid}?behind=${encodeURIComponent(prompt_id)}`);
  await button(page, 'Back to the question').waitFor();
  agent.show({ command: 'make install' });
  await button(card(page, 'make install'), 'Yes').waitFor();
});

test('a toast covers nothing and moves no card', async ({ world, visit }) => {
  await world.start();
  await world.open(sh.ask('TYPE: text', 'PROMPT: Name?') + sh.drain);
  for (const device of [PHONE, DESKTOP]) {
    const page = await visit({ device });
    await page.getByLabel('Your answer').fill('two\nlines');
    const before = await card(page, 'Name?').boundingBox();
    await button(page, 'Send').click();
    const toast = await page.locator('.toast', { hasText: 'Not sent' }).boundingBox();
    for (const part of ['h1', 'h1 .count', 'bk-link-status', 'main']) {
      expect(overlap(toast, await page.locator(part).boundingBox()), part).toBe(false);
    }
    expect((await card(page, 'Name?').boundingBox()).y).toBe(before.y);
  }
});

test('a pane at work with nothing to say has no empty line', async ({ world, visit }) => {
  await world.start();
  await openAgent(world, { working: true });
  const row = (await visit()).locator('bk-pane-row', { hasText: 'claude' });
  const lines = await row.evaluate(async (element) => {
    element.pane = { ...element.pane, summary: '' };
    await element.updateComplete;
    return element.shadowRoot.querySelectorAll('p').length;
  });
  expect(lines).toBe(0);
  await button(row, /^Message/).waitFor();
});

/** The names of those that reach past the screen's edge. */
function outOfSight(controls) {
  return controls.evaluateAll((all) =>
    all
      .filter((one) => {
        const { right, bottom } = one.getBoundingClientRect();
        return right > innerWidth || bottom > innerHeight;
      })
      .map((one) => one.ariaLabel ?? one.textContent),
  );
}

test('a small phone has every view in its menu, and the tasks’ filters in sight', async ({
  world,
  visit,
}) => {
  const bench = new Workbench(world, { 'billing-and-invoices': {} });
  await world.start();
  await bench.create('Add the export', { start: false });
  const page = await visit({ device: { ...SMALL_PHONE, reducedMotion: 'reduce' } });
  await button(page, 'Menu').tap();
  const links = page.getByRole('navigation').getByRole('link');
  expect([await links.count(), await outOfSight(links)]).toEqual([15, []]);
  await page.keyboard.press('Escape');

  for (const view of ['tasks', 'board']) {
    await goTo(page, `#/${view}?project=billing-and-invoices`);
    const filters = page.locator(`bk-${view} select`);
    await expect.poll(() => filters.count()).toBe(3);
    expect(await outOfSight(filters), view).toEqual([]);
  }
});
