// How soon the badge shows a question, and how long it takes to answer two from the popup.
import { join } from 'node:path';
import { Extension } from '../support/extension.ts';
import { ROOT, until, World } from '../support/world.ts';
import { percentile } from './measure.ts';

const ROUNDS = 20;

const world = new World();
const extension = await Extension.launch();
try {
  await world.start();
  await extension.pair(world);
  const askers = [await openAsker(), await openAsker()];
  await extension.worker.evaluate(noteBadges);

  const [toBadge, toCard, toAnswered]: number[][] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { pane, pid }] of askers.entries()) {
      process.kill(pid, 'SIGUSR1');
      await until('the badge', async () => (await extension.badge()) === String(index + 1));
      const printedAt = Number(/\d+/.exec((await pane.get()).prompt ?? ''));
      toBadge.push((await extension.worker.evaluate(() => self.badgeAt)) - printedAt);
    }
    const popup = await extension.context.newPage();
    await popup.addInitScript(noteFirstCard);
    await popup.goto(`${extension.origin}/popup.html`);
    await until('both answers', async () => (await extension.badge()) === '' || popup.keyboard.press('1'));
    const [openedAt, cardAt] = await popup.evaluate(() => [performance.timeOrigin, window.cardAt]);
    toCard.push(cardAt);
    toAnswered.push((await extension.worker.evaluate(() => self.badgeAt)) - openedAt);
    await popup.close();
  }
  report('Question to badge', toBadge);
  report('Opening the popup, to its first card', toCard);
  report('Opening the popup, to two questions answered by key', toAnswered);
} finally {
  await extension.context.close();
  await world.close();
}

async function openAsker() {
  const pane = await world.open(`exec perl '${join(ROOT, 'e2e/bench/asker.pl')}' line`);
  await pane.when('the asker', ({ summary }) => summary === 'ready');
  return { pane, pid: Number(await world.tmux('display', '-p', '-t', pane.id, '#{pane_pid}')) };
}

function report(what: string, times: number[]): void {
  const [median, p95] = [0.5, 0.95].map((share) => Math.round(percentile(times, share)));
  console.log(`${what}: p50 ${median} ms, p95 ${p95} ms, of ${times.length}`);
}

/** Runs in the worker. */
function noteBadges() {
  const setText = chrome.action.setBadgeText.bind(chrome.action);
  let shown = '';
  chrome.action.setBadgeText = (details) => {
    if (details.text !== shown) self.badgeAt = Date.now();
    shown = details.text;
    return setText(details);
  };
}

/** Runs in the popup. */
function noteFirstCard() {
  const look = () => {
    if (document.querySelector('bk-popup')?.shadowRoot?.querySelector('bk-question-card'))
      window.cardAt = performance.now();
    else requestAnimationFrame(look);
  };
  look();
}
