import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { violations } from '../support/accessibility.ts';
import { button, DESKTOP, goTo, PHONE, see, test } from '../support/browser.ts';
import { sh } from '../support/world.ts';

const COLOURS = `printf '\\e[30mblack \\e[2;37mfaint \\e[0;97;43mwhite on yellow\\e[0m\\n'\n`;

test.for([
  ['Dark', PHONE],
  ['Light', DESKTOP],
])('every view passes axe in the %s theme', async ([theme, device], { world, visit }) => {
  await world.start();
  const pane = await world.open(COLOURS + sh.ask('TYPE: text', 'PROMPT: Name?') + sh.drain);
  await world.open(COLOURS + sh.drain);
  await openAgent(world, { command: 'npm test' });
  const { uid } = await pane.waiting();
  await pane.answer({ type: 'text', value: 'Ada', prompt_id: 'an earlier one' });
  const page = await visit({ device: { ...device, reducedMotion: 'reduce' } });
  const check = async (view) => expect.soft(await violations(page), view).toEqual([]);

  await goTo(page, '#/settings');
  await page.getByLabel(theme).check();
  await button(page, 'Pair another device').click();
  await see(page, 'Copy the link');
  await check('settings');

  await goTo(page, '#/');
  // axe does not judge the contrast of a disabled button.
  await button(page, 'Not a question').click({ trial: true });
  await button(page, 'Yes').click({ trial: true });
  await check('inbox');

  await goTo(page, `#/panes/${uid}`);
  await button(page, 'Details').click();
  await button(page, 'Key bar').click();
  await button(page, 'Esc').click({ trial: true });
  await check('pane');

  const views = {
    '#/panes': 'This server',
    '#/audit': 'The question changed',
    '#/search?q=faint': /\d match/,
  };
  for (const [address, text] of Object.entries(views)) {
    await goTo(page, address);
    await see(page, text);
    await check(address);
  }

  await goTo(page, '#/https');
  await see(page, 'Caddy');
  await check('https');

  await goTo(page, '#/');
  await world.stop();
  await button(page, 'Yes').click();
  await button(page, 'Take back').waitFor();
  await check('queued');
  await goTo(page, '#/outbox');
  await button(page, 'Discard').click({ trial: true });
  await check('outbox');

  await page.evaluate(() => localStorage.removeItem('beckon:1:/:access:token'));
  await page.reload();
  await see(page, 'Pair this device');
  await check('pairing');
});
