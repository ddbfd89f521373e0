import { expect } from 'vitest';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { PRICES, spend, spendInTask, spending, usageOf, zoneAtNoon } from '../fixtures/spending.ts';
import { beginTranscript } from '../fixtures/transcript.ts';
import { violations } from '../support/accessibility.ts';
import { button, DESKTOP, goTo, PHONE, see, test, workerlessTest } from '../support/browser.ts';
import { Workbench } from '../support/tasks.ts';

const SESSION = '11111111-1111-4111-8111-111111111111';
const DAY_MS = 86_400_000;
const usage = { ...PRICES, time_zone: zoneAtNoon() };

async function rows(page, name) {
  const texts = await page.getByRole('table', { name }).locator('tbody tr').allInnerTexts();
  return texts.map((text) => text.replace(/\s+/g, ' ').trim());
}

test('the Usage view fills as agents spend, can be read by key, and stays when the relay goes', async ({
  world,
  visit,
}) => {
  const bench = new Workbench(world, { web: {} }, { usage });
  await world.start();
  const page = await visit();
  await goTo(page, '#/usage');
  await see(page, /Nothing used since/);

  spend(world, 4, { cwd: bench.repositories.web.path, at: Date.now() - DAY_MS });
  spend(world, 1.5, { cwd: '/srv/<b>notes' });
  spend(world, 3, { model: '<i>unheard-of</i>', cwd: '/srv/<b>notes' });
  await usageOf(world);
  await expect
    .poll(() => rows(page, 'By model'))
    .toEqual(['demo 5.5K $5.50', '<i>unheard-of</i> 3K No price']);
  expect(await rows(page, 'By project')).toEqual(['web 4K $4.00', '<b>notes in /srv/ 4.5K $1.50+']);
  await see(page, 'they are equivalents, not bills');
  await see(page, 'No price is known for <i>unheard-of</i>');
  await see(page, `Days are in the time zone ${usage.time_zone}`);

  const chart = page.getByRole('slider', { name: 'Day' });
  expect(await chart.getAttribute('aria-valuetext')).toContain('$1.50+ · 4.5K tokens');
  await chart.press('ArrowLeft');
  expect(await chart.getAttribute('aria-valuetext')).toContain('$4.00 · 4K tokens');
  await button(page, 'Tokens').tap();
  await expect
    .poll(() => rows(page, 'By project'))
    .toEqual([expect.stringContaining('notes'), expect.stringContaining('web')]);
  await button(page, 'Today').tap();
  await expect.poll(() => rows(page, 'By agent')).toEqual(['claude 4.5K $1.50+']);

  await page.evaluate(() => navigator.serviceWorker.ready);
  await world.stop();
  await page.reload();
  await see(page, /The relay cannot be reached\. These figures are as of/);
  expect(await rows(page, 'By agent')).toEqual(['claude 4.5K $1.50+']);
  spend(world, 1);
  await world.start();
  await expect.poll(() => rows(page, 'By agent')).toEqual(['claude 5.5K $2.50+']);
});

workerlessTest.for([
  ['Dark', PHONE],
  ['Light', DESKTOP],
])(
  'panes and tasks show their cost, and a budget shows where it bites, in the %s theme',
  async ([theme, device], { world, visit }) => {
    const bench = new Workbench(world, { web: {} }, { usage, budgets: { day: 10, project: 20, task: 5 } });
    await world.start();
    const page = await visit({ device: { ...device, reducedMotion: 'reduce' } });
    const check = async (view) => expect.soft(await violations(page), view).toEqual([]);
    await goTo(page, '#/settings');
    await page.getByLabel(theme).check();

    const { pane, show } = await openAgent(world);
    await beginTranscript(world, pane, SESSION, spending(7.25, { session: SESSION }));
    show({ working: true });
    await goTo(page, `#/panes/${(await pane.get()).uid}`);
    await see(page.locator('bk-pane-header'), '$7.25');
    await button(page, 'Details').click();
    await see(page, '$7.25 at list prices, for 7.3K tokens');

    const task = await bench.create(`Add the notes\n${spendInTask(1)}\nrun: touch notes.txt`);
    await goTo(page, '#/');
    await see(page.getByRole('list', { name: 'Budgets' }), 'Nearly used up');
    await goTo(page, `#/tasks/${task.id}?tab=overview`);
    await see(page, '$1.00 at list prices');

    spend(world, 2);
    await usageOf(world);
    await bench.create('Write the guide');
    await goTo(page, '#/tasks');
    await see(
      page,
      /used up: \$10\.25 of \$10\.00\. There is room again at midnight.* This task then starts by itself/,
    );
    await goTo(page, `#/tasks/${task.id}?do=reject`);
    await see(
      page.getByRole('dialog'),
      /used up.* it waits in the backlog until then, and cannot be approved/s,
    );
    await button(page.getByRole('dialog'), 'Close').click();
    await goTo(page, '#/');
    await see(page, 'Under a budget that is used up, no task starts.');
    await check('inbox');
    await page.getByRole('link', { name: "See today's usage" }).click();
    await button(page, '7 days').click();
    await page.getByText('Show as a table').click();
    expect(await rows(page, 'By task')).toEqual([
      expect.stringMatching(/^t-001 Add the notes.* 1K \$1\.00$/),
    ]);
    expect(await page.getByRole('meter').count()).toBe(3);
    await check('usage');
  },
);

workerlessTest(
  'on a phone, long names stay readable, and each budget says what it leaves out',
  async ({ world, visit }) => {
    const name = 'customer-portal-frontend';
    const budgets = { day: 40, project: 10, task: 1, projects: { wbe: 1 } };
    const bench = new Workbench(world, { [name]: {} }, { usage, budgets });
    await world.start();
    const task = await bench.create(`Add the notes\n${spendInTask(8.5)}\nrun: touch notes.txt`);
    await task.when('to be ready, and dear', ({ ready, usage }) => ready && usage);
    spend(world, 2, { cwd: '/home/me/code/clients/northwind-traders/services/app' });
    spend(world, 0.002, { cwd: '/home/me/code/clients/contoso/services/app' });
    spend(world, 1, { model: 'unheard-of' });
    const page = await visit({ device: PHONE });
    await goTo(page, '#/usage');
    await see(page, 'names "wbe", which is no project');
    const list = page.getByRole('list', { name: 'Budgets' });
    await see(list, '$10.50+ of $40.00');
    await see(list, 'Nearly used up');

    const isCut = (element) => element.scrollWidth > element.clientWidth;
    expect(await list.getByText(`${name}, today`).evaluate(isCut)).toBe(false);
    const row = page.getByRole('table', { name: 'By project' }).getByRole('row', { name: 'contoso' });
    expect(await row.locator('th div').first().evaluate(isCut)).toBe(false);
    const cost = await row.getByText('under $0.01').evaluate((cell) => {
      const words = document.createRange();
      words.selectNodeContents(cell);
      return { gap: words.getBoundingClientRect().left - cell.getBoundingClientRect().left };
    });
    expect(cost.gap).toBeGreaterThanOrEqual(12);

    // A key of the API proxy's may give an agent any name.
    await page.locator('bk-day-chart').evaluate((chart) => {
      const name = 'my nightly script with a really long name that goes on and on';
      const withLongName = (day) => ({
        ...day,
        agents: day.agents.flatMap((one) => [one, { ...one, name }]),
      });
      // Fixed, so that a report that arrives meanwhile does not undo it.
      const days = chart.days.map(withLongName);
      Object.defineProperty(chart, 'days', { get: () => days, set() {} });
      chart.requestUpdate();
      return chart.updateComplete;
    });
    const keys = page.getByRole('list', { name: 'Agents on that day' }).getByRole('listitem');
    const [short, long] = await keys.evaluateAll((items) =>
      items.map((item) => item.getBoundingClientRect().toJSON()),
    );
    expect(long.height).toBe(short.height);
    expect(long.right).toBeLessThan(390);

    await goTo(page, `#/tasks/${task.id}?do=reject`);
    await see(page.getByRole('dialog'), /It cannot be sent back now.*budgets\.task/s);
    expect(await page.getByRole('dialog').getByRole('textbox').count()).toBe(0);
  },
);
