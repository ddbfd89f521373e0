import type { Page } from 'playwright-core';
import { goTo, launchBrowser, openApp, see } from '../support/app.ts';
import { workerReady } from '../support/worker.ts';
import { sh, until, World } from '../support/world.ts';
import { percentile } from './measure.ts';

const LINES = 100_000;
const QUESTIONS = 10;
const STARTS = 10;
/** A mid-range phone, as Lighthouse takes it. */
const SLOWDOWN = 4;
const FRAMES = 600;
/** 3,600 px a second: a hard fling that never slows. */
const FLING_PX = 60;
/** Every third line wraps on a phone. */
const PRINT = String.raw`perl -e 'printf "\e[32mstep\e[0m %d. %s\n", $_, "compiled src/module.ts " x ($_ % 3 ? 1 : 4) for 1..${LINES}'`;

const world = new World();
const browser = await launchBrowser();
try {
  await world.start();
  const pane = await world.open(`${sh.await('go')}${PRINT}; exec sleep 900`, { cols: 120, rows: 40 });
  const { uid } = await pane.listed();
  world.write('go', '');
  const printed = async () => (await world.api('GET', `${pane.path}/output?limit=1`)).body.end > LINES - 40;
  await until('the whole log', printed, 120_000);
  for (let index = 0; index < QUESTIONS; index++) {
    await (await world.open(sh.ask('TYPE: confirm', `PROMPT: Deploy ${index}?`) + sh.drain)).waiting();
  }
  const page = await openApp(browser, world, []);
  await workerReady(page);
  const session = await page.context().newCDPSession(page);
  const slowDown = (rate: number) => session.send('Emulation.setCPUThrottlingRate', { rate });
  console.log(`\nChromium ${browser.version()} at 390x844; a log of ${LINES.toLocaleString('en')} lines.\n`);

  await goTo(page, `#/panes/${uid}`);
  await see(page, `step ${LINES}.`);
  await reportScrolling(page, 'from the relay, at full speed');
  await slowDown(SLOWDOWN);
  await reportScrolling(page, `from the relay, ${SLOWDOWN} times slower`);
  await slowDown(1);
  await visitEveryLine(page, uid);
  await world.stop();

  await page.reload();
  await see(page, `step ${LINES}.`);
  if ((await rowsAbove(page)) < LINES - 100) throw new Error('The cache does not hold the whole log.');
  await slowDown(SLOWDOWN);
  await reportScrolling(page, `from the cache, ${SLOWDOWN} times slower`);

  await goTo(page, '#/');
  await page.addInitScript(noteFirstCard);
  for (const rate of [1, SLOWDOWN]) {
    await slowDown(rate);
    const times: number[] = [];
    for (let start = 0; start < STARTS; start++) {
      await page.goto('about:blank');
      await page.goto(`${world.url}/`);
      times.push(await until('the inbox', () => page.evaluate(() => Reflect.get(window, 'firstCardAt'))));
    }
    const goal = rate === 1 ? '(goal: under 300 ms)' : `with the processor ${rate} times slower`;
    console.log(`Cached start to inbox: p50 ${ms(times, 0.5)}, most ${ms(times, 1)} ${goal}`);
  }
  console.log(
    `  ${STARTS} starts with the relay stopped, from navigation to the frame that shows ${QUESTIONS} cards.`,
  );
} finally {
  await browser.close();
  await world.close();
}

function ms(values: readonly number[], share: number): string {
  return `${percentile(values, share).toFixed(1)} ms`;
}

function logOf(page: Page) {
  return page.getByRole('region', { name: 'Log' });
}

async function reportScrolling(page: Page, source: string): Promise<void> {
  await logOf(page).press('End');
  const { times, unfilled } = await logOf(page).evaluate(fling, { frames: FRAMES, step: FLING_PX });
  const late = times.filter((time) => time > 25).length;
  console.log(
    `Scrolling ${source}: frames p50 ${ms(times, 0.5)}, p95 ${ms(times, 0.95)}, most ${ms(times, 1)}`,
  );
  console.log(`  ${FRAMES} frames of ${FLING_PX} px: ${late} late, ${unfilled} with a line still loading.`);
}

/** Runs in the page. */
async function fling(scroller: Element, { frames, step }: { frames: number; step: number }) {
  const times: number[] = [];
  let unfilled = 0;
  let last = await new Promise(requestAnimationFrame);
  while (times.length < frames) {
    scroller.dispatchEvent(new WheelEvent('wheel'));
    scroller.scrollTop -= step;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
    if (scroller.querySelector('.pending')) unfilled++;
  }
  return { times, unfilled };
}

/** Jumps through the whole log, which puts it into the cache. */
async function visitEveryLine(page: Page, uid: string): Promise<void> {
  for (let line = LINES - 700; line > -700; line -= 700) {
    const at = Math.max(0, line);
    await goTo(page, `#/panes/${uid}?line=${at}`);
    await page.locator(`.found[data-line="${at}"]`).waitFor();
  }
  await goTo(page, `#/panes/${uid}`);
  await page.locator('bk-terminal').evaluate(({ log }) => log.save());
}

async function rowsAbove(page: Page): Promise<number> {
  await logOf(page).hover();
  await page.mouse.wheel(0, -100);
  return Number((await page.getByText(/more lines above/).innerText()).replace(/\D/g, ''));
}

/** Runs in the page. A task queued in a frame runs once that frame is drawn. */
function noteFirstCard(): void {
  const hasCard = (root: ParentNode): boolean =>
    [...root.querySelectorAll('*')].some(
      ({ localName, shadowRoot }) =>
        shadowRoot &&
        (localName === 'bk-question-card' ? shadowRoot.querySelector('button') : hasCard(shadowRoot)),
    );
  const look = () => {
    if (hasCard(document)) setTimeout(() => Object.assign(window, { firstCardAt: performance.now() }));
    else requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
}
