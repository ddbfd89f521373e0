import { appendFileSync } from 'node:fs';
import { expect } from 'vitest';
import { claudeLine as line, SESSION } from '../../server/test/transcripts.ts';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { beginTranscript } from '../fixtures/transcript.ts';
import { button, goTo, see, workerlessTest as test } from '../support/browser.ts';

test('an agent opens on its conversation, which grows, pages back and follows /clear', async ({
  world,
  visit,
}) => {
  await world.start();
  const { pane } = await openAgent(world);
  const begin = (sessionId, content) => beginTranscript(world, pane, sessionId, content);
  const path = await begin(SESSION, Array.from({ length: 70 }, (_, n) => line.says(`Step ${n}.`)).join(''));

  const page = await visit();
  await goTo(page, `#/panes/${(await pane.get()).uid}`);
  await see(page, 'Step 69.');
  expect(await button(page, 'Conversation').getAttribute('aria-pressed')).toBe('true');

  appendFileSync(path, line.says('<img src=x> ![x](http://beckon.test/x.png)'));
  appendFileSync(path, line.calls('c1', 'Bash', { command: 'npm test' }));
  await button(page, /No result yet.*npm test/).tap();
  appendFileSync(path, line.result('c1', '12 passed'));
  await see(page, '12 passed');
  expect(await page.locator('bk-conversation img').count()).toBe(0);

  await button(page, 'Earlier').tap();
  await see(page, 'Step 0.');
  await button(page, 'Search').tap();
  await page.keyboard.type('STEP 42');
  await expect.poll(() => page.locator('bk-conversation .entry').allInnerTexts()).toEqual(['Step 42.']);
  await button(page, 'Search').tap();
  await button(page, 'Details').tap();
  await see(page, SESSION);

  await begin(SESSION.replace('5', '6'), line.user('A fresh start'));
  await see(page, 'A fresh start');
  await see(page, 'went on to this conversation from another');
  expect(await page.locator('bk-conversation .entry').count()).toBe(1);
  expect((await world.api('GET', `${pane.path}/conversation?before=1&after=1`)).status).toBe(422);
});
