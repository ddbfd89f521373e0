import { describe, expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { typedInto } from '../fixtures/typed.ts';
import { openProxy } from '../support/proxy.ts';
import { sh, until } from '../support/world.ts';
import { gapBetween, storedText } from './in-page.ts';
import { button, card, LINK_STATUS, LOG, labelled, link } from './page.ts';
import { BROWSERS, testIn } from './test.ts';

const DEPLOY = sh.ask('TYPE: confirm', 'MESSAGE: Deploy?') + sh.take;
const TOAST = { css: '.toast' };
const MUST_BE_OPEN = 'Beckon must be open to send it.';

function workerIsReady(page) {
  const isActive = async () =>
    (await navigator.serviceWorker.getRegistration())?.active?.state === 'activated';
  return until('the service worker to hold the app', () => page.evaluate(isActive));
}

describe.each(BROWSERS)('%s', (browser) => {
  const test = testIn(browser);

  test('a choice, a confirmation and a text are answered, and a message is sent', async ({
    world,
    visit,
  }) => {
    await world.start();
    const page = await visit();
    const choice = sh.ask('TYPE: choice', 'PROMPT: Where to?', 'OPTIONS:', '1) Staging', '2) <b>Live</b>');
    const text = sh.ask('TYPE: text', 'PROMPT: Branch name?');
    const pane = await world.open(choice + sh.take + DEPLOY + text + sh.take + sh.drain);

    await page.click(button('<b>Live</b>', card('Where to?')));
    await page.click(button('Approve', card('Deploy?')));
    await page.type(labelled('Your answer', card('Branch name?')), 'fix/the-tunnel 2');
    await page.click(button('Send', card('Branch name?')));
    await expect.poll(() => page.texts(card())).toEqual([]);
    expect(await typedInto(world, pane)).toBe('2\nyes\nfix/the-tunnel 2\n');

    const agent = await openAgent(world);
    await page.goTo(`#/panes/${(await agent.pane.get()).uid}`);
    await page.type(labelled('Message to'), 'run the tests');
    await page.click(button('Send'));
    await page.see('Delivered');
    expect(agent.acts()).toEqual([{ message: 'run the tests' }]);
  });

  test('an answer queued offline outlives a cold start, and is typed once', async ({ world, visit }) => {
    await world.start();
    // The question comes again, so that a second copy of the answer would find a taker.
    const pane = await world.open(DEPLOY + DEPLOY + sh.drain);
    const { prompt_id: first } = await pane.waiting();
    const proxy = await openProxy(world);
    const page = await visit(proxy.url);
    await page.see('Deploy?');
    await workerIsReady(page);

    proxy.cut();
    await page.see('Offline, as of', LINK_STATUS);
    await page.click(button('Approve'));
    await page.see('Queued', card('Deploy?'));
    await page.see(MUST_BE_OPEN, card('Deploy?'));

    await page.driver.reload();
    await page.see('Offline, as of', LINK_STATUS);
    await page.see('Queued', card('Deploy?'));
    await page.see(MUST_BE_OPEN, card('Deploy?'));
    await page.screenshot('queued');
    await page.click(labelled('Menu'));
    await page.click(link('Outbox', { css: 'bk-nav' }));
    await page.see(MUST_BE_OPEN, { css: 'bk-outbox-entry', text: 'Deploy?' });
    await page.screenshot('outbox');
    expect(world.read('got')).toBe('');

    proxy.restore();
    await page.see('Nothing waits to be sent');
    await pane.waiting(({ prompt_id }) => prompt_id !== first);
    await page.driver.reload();
    await page.see('Live', LINK_STATUS);
    await page.see('Nothing waits to be sent');
    expect(await typedInto(world, pane)).toBe('yes\n');
  });

  test('an answer whose question was replaced meanwhile is not sent', async ({ world, visit }) => {
    await world.start();
    const first = sh.ask('TYPE: text', 'PROMPT: Branch name?') + sh.await('next');
    const pane = await world.open(first + sh.ask('TYPE: text', 'PROMPT: Drop which table?') + sh.drain);
    const proxy = await openProxy(world);
    const page = await visit(proxy.url);
    await page.see('Branch name?');
    await workerIsReady(page);

    proxy.cut();
    await page.see('Offline, as of', LINK_STATUS);
    await page.type(labelled('Your answer'), 'users');
    await page.click(button('Send', card('Branch name?')));
    await page.see(MUST_BE_OPEN, card('Branch name?'));
    await page.driver.reload();
    await page.see('Queued', card('Branch name?'));
    world.write('next', '');
    await pane.waiting(({ prompt }) => prompt === 'Drop which table?');

    proxy.restore();
    await page.see('You answered Branch name? Asked instead Drop which table?', labelled('Not sent'));
    await page.see('Your answer: users', labelled('Not sent'));
    await page.screenshot('not-sent');
    expect(await typedInto(world, pane)).toBe('');
  });

  test('under a sub-path whose proxy holds streams back, questions come by polling', async ({
    world,
    visit,
  }) => {
    await world.start();
    const proxy = await openProxy(world, '/x/');
    proxy.holdStreams();
    const page = await visit(proxy.url);
    await page.see('No open questions');

    const pane = await world.open(DEPLOY + sh.drain);
    await page.click(button('Approve', card('Deploy?')));
    await expect.poll(() => page.texts(card())).toEqual([]);
    expect(await typedInto(world, pane)).toBe('yes\n');
    await page.goTo(`#/panes/${(await pane.get()).uid}`);
    await page.see('taken', LOG);
    await page.see('Live', LINK_STATUS);
    await workerIsReady(page);
    expect(proxy.strays).toEqual([]);
  });

  test('a lost response and an expired sign-in lose no answer, and double none', async ({ world, visit }) => {
    await world.start();
    const pane = await world.open(DEPLOY + DEPLOY.replace('Deploy?', 'Again?') + sh.drain);
    const proxy = await openProxy(world);
    const page = await visit(proxy.url);
    await workerIsReady(page);
    proxy.cutAfter(/input$/);
    await page.click(button('Approve', card('Deploy?')));
    await page.see('It may have arrived, and is never typed twice.');
    proxy.restore();
    await page.see('Answered');
    await page.see('Again?', card());

    proxy.demandLogin();
    await page.see('Sign in again', LINK_STATUS);
    await page.click(button('Cancel', card('Again?')));
    await page.see('It goes once you have signed in again.');
    await page.click(button('Sign in again', LINK_STATUS));
    await page.click(button('Log in'));
    await expect.poll(() => world.read('got')).toBe('yes\nno\n');
    expect(await typedInto(world, pane)).toBe('yes\nno\n');
  });

  test('the title makes room for a toast', async ({ world, visit }) => {
    await world.start();
    await world.open(DEPLOY + sh.drain);
    const page = await visit();
    await page.click(button('Approve'));
    await page.see('Answered', TOAST);
    expect(await page.evaluate(gapBetween, { css: 'h1' }, TOAST)).toBeGreaterThanOrEqual(0);
  });

  test("a pane's log follows new lines, and is read offline after a cold start", async ({ world, visit }) => {
    await world.start();
    const steps = `printf '\\e[32mstep\\e[0m %d.\\n' $(seq 300); echo '<img src=x>'\n`;
    const pane = await world.open(`${sh.await('go')}${steps}${sh.await('more')}echo later; exec sleep 900`);
    const { uid } = await pane.listed();
    world.write('go', '');
    await expect.poll(() => pane.log()).toContain('<img src=x>');
    const proxy = await openProxy(world);
    const page = await visit(proxy.url);
    await page.goTo(`#/panes/${uid}`);
    await page.see('step 299. step 300. <img src=x>', LOG);
    world.write('more', '');
    await page.see('step 300. <img src=x> later', LOG);
    await page.seeLine('later');
    await page.screenshot('log');

    await workerIsReady(page);
    await expect.poll(() => page.evaluate(storedText)).toMatch(/^(?=.* 1\.")(?=.*later)/);
    proxy.cut();
    await page.driver.reload();
    await page.see('Output as of');
    await page.seeLine('later');
    await page.click(labelled('Search'));
    await page.type(labelled('Search this pane'), 'step 7.');
    await page.seeLine('step 7.');
    await page.screenshot('log-offline');
    await page.click(button('Latest'));
    await page.seeLine('later');
  });
});
