import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { see, setHidden, stored, test } from '../support/browser.ts';
import { openPane, visitThroughProxy } from '../support/tunnel.ts';
import { sh } from '../support/world.ts';

/** Runs in the page: counts every change to it, within shadow roots too. */
function countChanges() {
  window.changes = 0;
  const observer = new MutationObserver((records) => {
    window.changes += records.length;
  });
  const observe = (root) => {
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) observe(shadowRoot);
  };
  observe(document);
}

test('idle panes cause no repaint and no request, and a hidden page takes no output', async ({
  world,
  visit,
}) => {
  await world.start();
  await world.tmux('respawn-pane', '-k', '-t', 'hold', 'bash --norc');
  for (let count = 0; count < 8; count++) await world.open("PS1='$ ' exec bash --norc");
  await openAgent(world, { said: 'Fetched ahead.' });
  const isAtRest = async () =>
    (await world.api('GET', '/panes')).body.filter(({ status }) => status === 'idle').length;
  await expect.poll(isAtRest).toBe(10);
  const { page, proxy } = await visitThroughProxy(world, visit);
  await expect.poll(() => proxy.requests.some((request) => request.includes('/conversation'))).toBe(true);
  await expect.poll(() => stored(page)).toContain('Fetched ahead.');

  await page.evaluate(countChanges);
  const [requests, beats] = [proxy.requests.length, proxy.heard('"heartbeat"')];
  await expect.poll(() => proxy.heard('"heartbeat"')).toBeGreaterThan(beats + 2);
  const aboutPanes = (request) => request.includes(' panes');
  expect(proxy.requests.slice(requests).filter(aboutPanes)).toEqual([]);
  expect(await page.evaluate(() => [window.changes, document.getAnimations().length])).toEqual([0, 0]);

  const pane = await world.open(
    `echo ready; ${sh.await('go')}seq 500; ${sh.ask('TYPE: confirm', 'MESSAGE: Done?')}${sh.drain}`,
  );
  await pane.listed();
  await openPane(page, pane);
  await see(page.locator('bk-terminal'), 'ready');
  await setHidden(page, true);
  await expect.poll(() => proxy.requests.includes('GET events?heartbeat=20')).toBe(true);
  const [hiddenAt, outputs] = [proxy.requests.length, proxy.heard('"event":"output"')];
  world.write('go', '');
  await expect.poll(() => page.title()).toMatch(/^\(1\)/);
  expect([proxy.requests.slice(hiddenAt).filter(aboutPanes), proxy.heard('"event":"output"')]).toEqual([
    [],
    outputs,
  ]);
});
