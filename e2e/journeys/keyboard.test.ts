import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { button, goTo, PHONE, workerlessTest as test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

const KEYBOARD_PX = 350;

/** As iOS does it: the page keeps its size, and only the visual viewport shrinks. */
function setKeyboard(page, keyboardPx) {
  return page.evaluate((value) => {
    Object.defineProperty(visualViewport, 'height', { value, configurable: true });
    visualViewport.dispatchEvent(new Event('resize'));
  }, PHONE.viewport.height - keyboardPx);
}

/** Whether all of it lies above the keyboard, with nothing over it. */
function isInSight(locator) {
  return locator.evaluate((element) => {
    const { left, width, top, bottom } = element.getBoundingClientRect();
    const isOnTop = (y) => element.getRootNode().elementFromPoint(left + width / 2, y) === element;
    return bottom <= visualViewport.height && isOnTop(top + 2) && isOnTop(bottom - 2);
  });
}

test('the keyboard covers neither the field nor Send', async ({ world, visit }) => {
  await world.start();
  const agent = await openAgent(world);
  const asker = await world.open(
    `seq 40\n${sh.ask('TYPE: text', `PROMPT: ${'Which name? '.repeat(50)}`)}${sh.drain}`,
  );
  const page = await visit();
  const places = [
    ['#/', 'bk-inbox', 'Your answer'],
    [`#/panes/${(await asker.waiting()).uid}`, 'bk-pane', 'Your answer'],
    [`#/panes/${(await agent.pane.get()).uid}?tab=screen`, 'bk-pane', 'Message to'],
  ];
  for (const [address, view, label] of places) {
    await goTo(page, address);
    const field = page.locator(view).getByLabel(label);
    await field.tap();
    await setKeyboard(page, KEYBOARD_PX);
    await field.pressSequentially('a\nb\nc\nd');
    await expect.poll(() => isInSight(field), { message: `the field of ${address}` }).toBe(true);
    await expect.poll(() => isInSight(button(page, 'Send')), { message: `Send of ${address}` }).toBe(true);
    await setKeyboard(page, 0);
  }
});
