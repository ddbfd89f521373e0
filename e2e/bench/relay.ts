// The relay alone, under load.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { rawRequest } from '../support/streams.ts';
import { ROOT, TOKEN, until } from '../support/world.ts';
import { costOf, megabytesOf, spread } from './measure.ts';
import { Scene, SIZE } from './scene.ts';
import { freePort, startBeckon, type Watcher } from './watchers.ts';

const SETTLE_MS = 10_000;
const WINDOW_MS = 20_000;

console.log(
  '\nPanes of 120x40 and one client. CPU is that of the relay, the tmux server and their children.',
);
await inScene(50, [timeStart, timeTaps, measureSpinners]);
await inScene(50, [measureBurst]);
await inScene(500, [measureMany]);

async function inScene(panes: number, steps: ((scene: Scene) => Promise<void>)[]): Promise<void> {
  const scene = await Scene.with(panes);
  try {
    for (const step of steps) await step(scene);
  } finally {
    await scene.close();
  }
}

async function watching(scene: Scene, work: (watcher: Watcher) => Promise<void>): Promise<void> {
  const watcher = await startBeckon(scene);
  await work(watcher).finally(watcher.stop);
}

/** Each start finds panes without pipes, as the first one does. */
async function timeStart(scene: Scene): Promise<void> {
  scene.port = await freePort();
  const [responses, lists] = [[], []];
  while (lists.length < 5) {
    await sleep(1000);
    const startedAt = performance.now();
    const starting = scene.start();
    while (!(await scene.api('GET', '/health').catch(() => undefined))) await sleep(20);
    responses.push(performance.now() - startedAt);
    await scene.api('GET', '/panes');
    lists.push(performance.now() - startedAt);
    await starting;
    await scene.stop('SIGINT');
  }
  console.log(`Start to the first response, with 50 panes: ${spread(responses)}, of 5 (goal: under 1 s)`);
  console.log(`  To the list of them all: ${spread(lists)}`);
}

function timeTaps(scene: Scene): Promise<void> {
  return watching(scene, async (watcher) => {
    const times = [];
    for (const asker of scene.askers) {
      await watcher.time(asker);
      const { prompt_id } = await asker.pane.get();
      // Nobody answers a question in its first moment, in which the relay would hold the keys back.
      await sleep(200);
      const tappedAt = Date.now();
      await asker.pane.answer({ type: 'confirm', value: true, prompt_id });
      const { summary } = await asker.pane.when('the answer', (pane) => pane.summary.startsWith('done'));
      times.push(Number(/\d+/.exec(summary)) - tappedAt);
    }
    console.log(`Tap to the program's reading of the keys: ${spread(times)}, of 50 (goal: p95 under 50 ms)`);
  });
}

async function measureSpinners(scene: Scene): Promise<void> {
  const spinner = `exec -a claude perl '${join(ROOT, 'e2e/bench/spinner.pl')}'`;
  for (const { pane } of scene.askers) await scene.tmux('kill-pane', '-t', pane.id);
  for (let count = 0; count < 20; count++) await scene.open(spinner, SIZE);
  const unwatched = await costOf(scene, (await scene.processes()).server, WINDOW_MS / 2);
  await watching(scene, async ({ pid }) => {
    await sleep(SETTLE_MS * 2);
    const { cpu } = await costOf(scene, pid, WINDOW_MS);
    console.log(
      `20 agents redrawing a spinner ten times a second: ${cpu.toFixed(1)}% of a core (goal: under 15%)`,
    );
    console.log(`  tmux alone, with no relay: ${unwatched.cpu.toFixed(1)}%`);
  });
}

function measureBurst(scene: Scene): Promise<void> {
  return watching(scene, async (watcher) => {
    const line = 'x'.repeat(89);
    const burst = await scene.open(
      `read -r; seq -f '%09.0f ${line}' 1000000; echo finished; exec sleep 900`,
      SIZE,
    );
    const { uid } = await burst.listed();
    const deaf = await rawRequest(scene, `/events?watch=${uid}`, { 'beckon-token': TOKEN });
    await scene.tmux('send-keys', '-t', burst.id, 'Enter');
    const startedAt = performance.now();
    const [delays, sizes] = [[], []];
    const askers = [...scene.askers];
    while (!(await burst.get()).lines.includes('finished')) {
      const asker = askers.pop();
      if (asker) delays.push(await watcher.time(asker));
      sizes.push(Number.parseInt((await execa('du', ['-sm', scene.home], { reject: false })).stdout, 10));
      await sleep(300);
    }
    const seconds = ((performance.now() - startedAt) / 1000).toFixed(0);
    const peak = megabytesOf(watcher.pid, 'status', 'VmHWM').toFixed(0);
    console.log(
      `100 MB at once, with a client that never reads: ${seconds} s, peak RSS ${peak} MB (goal: under 220)`,
    );
    console.log(
      `  At most ${Math.max(...sizes)} MB on disk. ${delays.length} questions meanwhile: ${spread(delays)} (goal: 250 ms)`,
    );
    deaf.destroy();
  });
}

function measureMany(scene: Scene): Promise<void> {
  return watching(scene, async (watcher) => {
    await until(
      'all panes',
      async () => (await scene.api('GET', '/panes')).body.length >= scene.askers.length,
    );
    await sleep(SETTLE_MS);
    const { cpu, megabytes } = await costOf(scene, watcher.pid, WINDOW_MS);
    const delays = [];
    for (const asker of scene.askers) delays.push(await watcher.time(asker));
    console.log(
      `500 panes: ${delays.length} questions, all noticed, ${spread(delays)} (goal: p95 under 250 ms)`,
    );
    console.log(`  Idle: ${cpu.toFixed(1)}% of a core, ${megabytes.toFixed(0)} MB.`);
  });
}
