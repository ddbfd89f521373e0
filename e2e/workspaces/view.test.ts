import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { openTerminalIn } from '../support/attach.ts';
import { button, DESKTOP, goTo, PHONE, see, setHidden, workerlessTest as test } from '../support/browser.ts';
import { docker, joinLab, LAB_SETTINGS, untilStatus } from './lab.ts';

const still = (device) => ({ device: { ...device, reducedMotion: 'reduce' } });

test('a workspace is created, watched, entered, stopped and destroyed in the app', async ({
  world,
  visit,
}) => {
  joinLab(world);
  world.write('state/config.yaml', LAB_SETTINGS);
  await world.start();
  const page = await visit(still(DESKTOP));
  const card = page.getByRole('region', { name: 'api', exact: true });
  const dialog = page.getByRole('dialog');
  const check = async (what, shown = page) => {
    expect.soft(await violations(shown), what).toEqual([]);
  };

  await goTo(page, '#/workspaces');
  await button(page, 'Create a workspace').click();
  await page.getByLabel('Name').fill('api');
  await page.getByText('Limits: by default').click();
  await page.getByLabel('Memory').fill('512m');
  await check('form');
  await button(page, 'Create').click();
  await card.getByRole('log').waitFor();
  await check('provisioning');
  const { container } = await untilStatus(world, 'api', 'running');
  await see(card, / of 512 MB/);
  await see(card, 'Its firewall rules are missing');
  await card.getByText('The rules', { exact: true }).click();
  await see(card, 'DOCKER-USER');
  await see(card, (await world.api('GET', '/workspaces/api/firewall')).body.command);
  await check('running');

  const { screen } = await openTerminalIn(page);
  await expect.poll(screen).toContain('$');
  await page.keyboard.type('git init -q notes && echo idea > notes/idea.txt\n');
  await page.keyboard.type(
    `cp /bin/sleep /tmp/claude; node -e 'kept = Buffer.alloc(440e6, 1); setInterval(() => {}, 1e6)' & /tmp/claude 900\n`,
  );
  await expect.poll(screen).toContain('[1]');
  await button(page, 'Close').click();
  await see(card, /4\d\d MB of 512 MB/);
  await card.getByRole('list', { name: 'Active agents' }).getByRole('link').waitFor();
  await card.locator('.alert').waitFor();
  await check('busy');

  const looker = await visit({ ...still(PHONE), scope: 'read' });
  await goTo(looker, '#/settings');
  await looker.getByLabel('Light').check();
  await goTo(looker, '#/workspaces');
  await see(looker, /MB of 512 MB/);
  expect(await button(looker, /Stop|Destroy|Attach|Create/).count()).toBe(0);
  await check('read-only', looker);
  await setHidden(looker, true);

  await button(card, 'Destroy').click();
  await see(dialog, 'not pushed');
  await dialog.getByLabel('Type its name').fill('ap');
  expect(await button(dialog, 'Destroy anyway').isDisabled()).toBe(true);
  await check('destroy');
  await button(dialog, 'Cancel').click();

  await button(card, 'Stop').click();
  await see(dialog, 'Its agent ends');
  await button(dialog, 'Stop').click();
  await see(card, 'Stopped');
  expect(await looker.getByText('Stopped').count(), 'a hidden tab asks for nothing').toBe(0);
  await setHidden(looker, false);
  await see(looker, 'Stopped');
  expect(await card.getByText(/firewall/).count()).toBe(0);
  await button(card, 'Limits').click();
  await card.getByLabel('Memory').fill('768m');
  await check('limits');
  await button(card, 'Start with these').click();
  await card.getByRole('log').waitFor();
  await untilStatus(world, 'api', 'running');
  await see(card, / of 768 MB/);

  await docker('stop', `${container}-proxy`);
  await see(card, 'Its proxy has stopped');
  await button(card, 'Start').click();
  await card.getByText('Its proxy has stopped').waitFor({ state: 'detached' });
  await card.getByText('Running', { exact: true }).waitFor();

  await world.stop();
  await goTo(page, '#/outbox');
  await goTo(page, '#/workspaces');
  await see(page, /^As of /);
  expect(await button(card, 'Destroy').isDisabled()).toBe(true);
  await check('offline');
  await world.start();

  await button(card, 'Destroy').click();
  await button(dialog, 'Destroy anyway').waitFor();
  await dialog.getByLabel('Type its name').fill('api');
  await button(dialog, 'Destroy anyway').click();
  await see(page, 'No workspaces yet');
  expect(await docker('ps', '-a')).not.toContain(container);
});

test('a provisioning that fails says why, and can be destroyed', async ({ world, visit }) => {
  joinLab(world);
  world.write('state/config.yaml', LAB_SETTINGS);
  world.write('state/workspace-templates/default/main.tf', 'nonsense {}');
  await world.start();
  await world.api('POST', '/workspaces', { name: 'api' });
  const { problem } = await untilStatus(world, 'api', 'error');
  const page = await visit(still(PHONE));
  await goTo(page, '#/workspaces');
  expect(await page.getByRole('alert').filter({ hasText: /\S/ }).first().textContent()).toBe(
    problem.replaceAll('`', ''),
  );
  expect(await page.getByRole('alert').locator('code').textContent()).toMatch(/^tofu /);
  await page.getByText('Its last output').tap();
  await button(page, 'Try again').waitFor();
  expect(await violations(page)).toEqual([]);
  expect((await world.beckon(['workspace', 'start', 'api'])).exitCode).toBe(1);

  await button(page, 'Destroy').tap();
  await page.getByLabel('Type its name').fill('api');
  await button(page.getByRole('dialog'), /^Destroy/).tap();
  await see(page, 'No workspaces yet');
});
