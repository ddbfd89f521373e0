import { existsSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOverSse } from '../support/streams.ts';
import { ROOT, until, World } from '../support/world.ts';
import { cpuMs, percentile } from './measure.ts';

const PANES = 50;
const QUESTIONS = 200;
const SETTLE_MS = 10_000;
const IDLE_MS = 60_000;

const world = new World();
try {
  const asker = join(ROOT, 'e2e/bench/asker.pl');
  const panes = [];
  for (let index = 0; index < PANES; index++) {
    const shape = index % 2 === 0 ? 'marker' : 'line';
    const pane = await world.open(`exec perl '${asker}' ${shape}`, { cols: 120, rows: 40 });
    panes.push({ pane, pid: Number(await world.tmux('display', '-p', '-t', pane.id, '#{pane_pid}')) });
  }
  await world.start();
  const client = await listenOverSse(world);
  const heardAt: number[] = [];
  client.response.on('data', () => {
    while (heardAt.length < client.events.length) heardAt.push(Date.now());
  });
  const [tmuxVersion, tmuxPid] = (await world.tmux('display', '-p', '#{version} #{pid}')).split(' ');
  const machine = `${availableParallelism()} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`;
  console.log(`${machine}; Node ${process.versions.node}; tmux ${tmuxVersion}`);
  console.log(`${PANES} panes of 120x40, and one client listening over SSE.\n`);

  if (existsSync('/proc/self/stat')) {
    await sleep(SETTLE_MS);
    const roots = [world.relay?.pid ?? 0, Number(tmuxPid)];
    const before = cpuMs(roots);
    await sleep(IDLE_MS);
    const share = ((cpuMs(roots) - before) / IDLE_MS) * 100;
    console.log(`Idle: ${share.toFixed(2)}% of a core (goal: under 2%)`);
    console.log(`  The relay, the tmux server and all their children, from /proc, over ${IDLE_MS / 1000} s.`);
  } else {
    console.log('Idle: not measured, since this system has no /proc.');
  }

  const delays: number[] = [];
  for (let round = 0; round < QUESTIONS / PANES; round++) {
    for (const { pane, pid } of panes) {
      const from = client.events.length;
      process.kill(pid, 'SIGUSR1');
      const question = await client.first(
        'pane_update',
        (event) => event.pane_id === pane.id && event.prompt && client.events.includes(event, from),
      );
      delays.push(
        (heardAt[client.events.indexOf(question)] ?? Number.NaN) - Number(/\d+/.exec(question.prompt ?? '')),
      );
      await pane.answer({ type: 'confirm', value: true, prompt_id: question.prompt_id });
      await until('the answer to be taken', async () => (await pane.get()).summary === 'done');
    }
  }
  const [median, p95, most] = [0.5, 0.95, 1].map((share) => percentile(delays, share));
  console.log(
    `Question to client: p50 ${median} ms, p95 ${p95} ms, most ${most} ms (goal: p95 under 100 ms)`,
  );
  console.log(
    `  ${delays.length} questions, half markers and half [y/N], from the program's print to the event.`,
  );
  client.response.destroy();
} finally {
  await world.close();
}
