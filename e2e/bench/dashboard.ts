import { loadavg } from 'node:os';
import { join } from 'node:path';
import type { CDPSession, Page } from 'playwright-core';
import { button, goTo, launchBrowser, openApp, setHidden } from '../support/app.ts';
import { ROOT, sh, until, World } from '../support/world.ts';
import { percentile } from './measure.ts';

const PANES = 50;
const FRAMES = 600;
const SCROLL_PX = 20;
const LAPTOP = { width: 1440, height: 900 };
/** Has room for all fifty tiles. */
const WALL = { width: 3440, height: 1440 };
const QUESTIONS_A_ROUND = 5;
/** A tile gains its lines when it is first in view. This brings all into view within the first minute. */
const TILES_A_ROUND = 11;
const FACETS = 4;
const MINUTES = 4;
const CLICK_AGAIN_MS = 10_000;

const world = new World();
const browser = await launchBrowser();
try {
  await world.start();
  const printer = `read -r; exec perl '${join(ROOT, 'e2e/bench/printer.pl')}'`;
  const printers = [];
  while (printers.length < PANES) printers.push(await world.open(printer, { cols: 120, rows: 40 }));
  await world.tmux('kill-session', '-t', 'hold');
  for (const pane of printers) await pane.listed();
  for (const { id } of printers) await world.tmux('send-keys', '-t', id, 'Enter');
  const page = await openApp(browser, world, [], { device: { viewport: LAPTOP } });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  await goTo(page, '#/dashboard');
  await until('the tiles', async () => (await page.locator('bk-tile').count()) === PANES);
  await page.locator('bk-tile-screen').first().locator('.text').nth(10).waitFor();
  console.log(
    `\nChromium ${browser.version()}; ${PANES} panes that each print 10 coloured lines a second.\n`,
  );

  await reportFrames(page, session, 'at 1440x900', 0);
  await reportFrames(page, session, 'at 1440x900, scrolling', SCROLL_PX);
  await page.setViewportSize(WALL);
  await reportFrames(page, session, 'at 3440x1440, all in view', 0);
  await page.setViewportSize(LAPTOP);

  const startedAt = performance.now();
  let round = 0;
  for (let minute = 1; minute <= MINUTES; minute++) {
    while (performance.now() - startedAt < minute * 60_000) await liveThroughRound(page, ++round);
    await reportMemory(session, round, performance.now() - startedAt);
  }
} finally {
  await browser.close();
  await world.close();
}

async function metricsOf(session: CDPSession): Promise<Record<string, number>> {
  const { metrics } = await session.send('Performance.getMetrics');
  return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
}

async function reportFrames(page: Page, session: CDPSession, what: string, step: number): Promise<void> {
  const before = await metricsOf(session);
  const times = await page
    .locator('bk-dashboard .scroll')
    .first()
    .evaluate(timeFrames, { frames: FRAMES, step });
  const after = await metricsOf(session);
  const grown = (name: string) => (after[name] ?? 0) - (before[name] ?? 0);
  const [p50, p95, most] = [0.5, 0.95, 1].map((share) => percentile(times, share).toFixed(1));
  const late = times.filter((time) => time > 25).length;
  const busy = ((100 * grown('ThreadTime')) / grown('Timestamp')).toFixed(0);
  console.log(`Frames ${what}: p50 ${p50} ms, p95 ${p95} ms, most ${most} ms`);
  console.log(
    `  ${late} of ${FRAMES} late. The page's thread took ${busy}% of a core. Load average: ${loadavg()[0]}.`,
  );
}

/** Runs in the page. It scrolls to and fro. */
async function timeFrames(scroller: Element, { frames, step }: { frames: number; step: number }) {
  const times: number[] = [];
  let direction = 1;
  let last = await new Promise(requestAnimationFrame);
  while (times.length < frames) {
    if (step > 0) {
      const top = scroller.scrollTop;
      scroller.scrollTop += direction * step;
      if (scroller.scrollTop === top) direction = -direction;
    }
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/** Panes open, ask, are answered and go. The person regroups, scrolls, and leaves the tab and comes back. */
async function liveThroughRound(page: Page, round: number): Promise<void> {
  const script = sh.ask('TYPE: confirm', `PROMPT: Deploy ${round}?`) + sh.take;
  const panes = await Promise.all(Array.from({ length: QUESTIONS_A_ROUND }, () => world.open(script)));
  const asked = await Promise.all(panes.map((pane) => pane.waiting()));
  const asking = (count: number, limitMs?: number) =>
    until(`${count} cards`, async () => (await page.locator('bk-question-card').count()) === count, limitMs);
  await asking(QUESTIONS_A_ROUND);
  // A card that moves during the click does not take it.
  const approve = () => button(page, 'Approve').first().click();
  await approve();
  await asking(QUESTIONS_A_ROUND - 1, CLICK_AGAIN_MS).catch(() =>
    approve().then(() => asking(QUESTIONS_A_ROUND - 1)),
  );
  // Another device answers the rest.
  await Promise.all(
    panes.map((pane, index) =>
      pane.answer({ type: 'confirm', value: true, prompt_id: asked[index]?.prompt_id }),
    ),
  );
  for (const pane of panes) {
    await pane.when('it to close', ({ status }) => status === 'exited');
    await world.api('DELETE', pane.path);
  }
  // Once through all the groupings, so that each round ends with the same page.
  for (let presses = 0; presses <= FACETS; presses++) await page.keyboard.press('g');
  await page
    .locator('bk-tile')
    .nth((round * TILES_A_ROUND) % PANES)
    .evaluate((tile) => tile.scrollIntoView());
  await setHidden(page, true);
  await setHidden(page, false);
}

async function reportMemory(session: CDPSession, round: number, elapsedMs: number): Promise<void> {
  await session.send('HeapProfiler.collectGarbage');
  const { JSHeapUsedSize: heap = 0, Nodes: nodes, JSEventListeners: listeners } = await metricsOf(session);
  const when = `${round * QUESTIONS_A_ROUND} questions, ${(elapsedMs / 1000).toFixed(0)} s`;
  console.log(
    `After ${when}: heap ${(heap / 1e6).toFixed(1)} MB, ${nodes} DOM nodes, ${listeners} listeners`,
  );
}
