// Beckon, a polling baseline and agentboard, one after another on the same fifty scripted panes.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { costOf, percentile, spread } from './measure.ts';
import { Scene } from './scene.ts';
import { startBaseline, startBeckon, startPeer } from './watchers.ts';

const PANES = 50;
const QUESTIONS = 40;
/** Long enough for a process to be done with its start. */
const SETTLE_MS = 40_000;
const IDLE_MS = 30_000;
/** The pauses between questions are spread over a poll's period, so that none is in step with it. */
const LONGEST_PAUSE_MS = 500;

const peer = process.env.BECKON_BENCH_PEER;
const WATCHERS = {
  Beckon: startBeckon,
  'Polling every 500 ms': startBaseline,
  ...(peer && { agentboard: (scene: Scene) => startPeer(scene, peer) }),
};

console.log(
  `\n${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}; Node ${process.versions.node}`,
);
console.log(
  `${PANES} panes of 120x40 and one client. ${QUESTIONS} [y/N] questions, from the print to the client.`,
);
console.log(
  `Idle, after ${SETTLE_MS / 1000} s: CPU over ${IDLE_MS / 1000} s and PSS, of the watcher, the tmux server and all their children but the panes' own.`,
);

let own: Figures | undefined;
for (const [name, start] of Object.entries(WATCHERS)) {
  const figures = await measure(start);
  const { delays, cpu, megabytes } = figures;
  console.log(
    `${name}: question ${spread(delays)}; idle ${cpu.toFixed(2)}% of a core, ${megabytes.toFixed(0)} MB`,
  );
  if (own) {
    const sooner = percentile(delays, 0.95) / percentile(own.delays, 0.95);
    const [ofCpu, ofMemory] = [own.cpu / cpu, own.megabytes / megabytes].map((share) => share.toFixed(2));
    console.log(
      `  Beckon is ${sooner.toFixed(0)} times sooner at p95, with ${ofCpu} of its CPU and ${ofMemory} of its memory.`,
    );
  }
  own ??= figures;
}

interface Figures {
  readonly delays: number[];
  readonly cpu: number;
  readonly megabytes: number;
}

async function measure(start: typeof startBeckon): Promise<Figures> {
  const scene = await Scene.with(PANES);
  const watcher = await start(scene);
  try {
    await sleep(SETTLE_MS);
    const cost = await costOf(scene, watcher.pid, IDLE_MS);
    const delays = [];
    for (const [index, asker] of scene.askers.slice(0, QUESTIONS).entries()) {
      await sleep((index * 137) % LONGEST_PAUSE_MS);
      delays.push(await watcher.time(asker));
    }
    return { delays, ...cost };
  } finally {
    await watcher.stop();
    await scene.close();
  }
}
