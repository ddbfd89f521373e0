// Many remote sources. Their prefix is `env`, so this is Beckon's own cost, without that of ssh or of a network.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { ROOT, until } from '../support/world.ts';
import { cpuOf, familyMegabytes, megabytesOf, spread } from './measure.ts';
import { type Asker, Scene, SIZE } from './scene.ts';
import { startBeckon, type Watcher } from './watchers.ts';

const SOURCES = 20;
const PANES = 10;
const SETTLE_MS = 15_000;
const WINDOW_MS = 20_000;

const scene = await Scene.with(0);
const names = Array.from({ length: SOURCES }, (_, index) => `far${index}`);
const tmux = async (name: string, ...args: string[]) => {
  const env = { ...scene.env, TMUX_TMPDIR: join(scene.dir, name) };
  return (await execa('tmux', ['-f', '/dev/null', ...args], { env, extendEnv: false })).stdout;
};

try {
  const askers: Asker[] = [];
  const programs: number[] = [];
  for (const name of names) {
    mkdirSync(join(scene.dir, name));
    for (let index = 0; index < PANES; index++) {
      const [id, pid] = await open(name, `exec perl '${join(ROOT, 'e2e/bench/asker.pl')}' line`);
      askers.push({
        pane: scene.pane(`${name}:${id}`),
        session: name,
        ask: () => process.kill(pid, 'SIGUSR1'),
      });
      programs.push(pid);
    }
  }
  const sources = names.map((name) => ({ name, exec: ['env', `TMUX_TMPDIR=${join(scene.dir, name)}`] }));
  scene.write('state/config.yaml', JSON.stringify({ sources }));
  const servers = await Promise.all(
    names.map(async (name) => Number(await tmux(name, 'display', '-p', '#{pid}'))),
  );

  const startedAt = performance.now();
  const watcher = await startBeckon(scene);
  await until(
    'all panes',
    async () => (await scene.api('GET', '/panes')).body.length > askers.length,
    120_000,
  );
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  console.log(`\n${SOURCES} remote sources of ${PANES} panes: all are listed ${seconds} s after the start.`);

  await report('Idle', watcher, servers, programs);
  const half = askers.filter((_, index) => index % 2 === 0);
  console.log(`${half.length} questions, all noticed: ${spread(await timeQuestions(watcher, half))}`);
  console.log(`Tap to the program's reading of the keys: ${spread(await timeTaps(half))}`);

  const spinner = `exec -a claude perl '${join(ROOT, 'e2e/bench/spinner.pl')}'`;
  const spinning = await Promise.all(names.map((name) => open(name, spinner)));
  await report('With a spinner on each source', watcher, servers, [
    ...programs,
    ...spinning.map(([, pid]) => pid),
  ]);
  for (const [, pid] of spinning) process.kill(pid);

  const frozen = servers.slice(0, SOURCES / 2);
  const rest = askers.filter((asker, index) => !half.includes(asker) && index >= askers.length / 2);
  for (const pid of frozen) process.kill(pid, 'SIGSTOP');
  try {
    const delays = await timeQuestions(watcher, rest, 400);
    console.log(`${rest.length} questions while half of the sources hang: ${spread(delays)}`);
  } finally {
    for (const pid of frozen) process.kill(pid, 'SIGCONT');
  }
  await watcher.stop();
} finally {
  await scene.stop();
  for (const name of names) await tmux(name, 'kill-server').catch(() => {});
  await scene.close();
}

async function open(name: string, script: string): Promise<[id: string, pid: number]> {
  const size = ['-x', String(SIZE.cols), '-y', String(SIZE.rows)];
  const made = await tmux(
    name,
    'new',
    '-d',
    '-P',
    '-F',
    '#{pane_id} #{pane_pid}',
    ...size,
    'bash',
    '-c',
    script,
  );
  const [id = '', pid] = made.split(' ');
  return [id, Number(pid)];
}

async function report(what: string, { pid }: Watcher, servers: number[], programs: number[]): Promise<void> {
  await sleep(SETTLE_MS);
  const { own, all } = await cpuOf([pid, ...servers], programs, WINDOW_MS);
  const relay = megabytesOf(pid, 'smaps_rollup', 'Pss');
  const far = familyMegabytes([pid, ...servers], programs) - relay;
  console.log(`${what}: the relay takes ${own.toFixed(1)}% of a core and ${relay.toFixed(0)} MB.`);
  console.log(
    `  Each far side, tmux included: ${((all - own) / SOURCES).toFixed(2)}% and ${(far / SOURCES).toFixed(1)} MB.`,
  );
}

async function timeQuestions(watcher: Watcher, askers: readonly Asker[], pauseMs = 0): Promise<number[]> {
  const delays = [];
  for (const asker of askers) {
    delays.push(await watcher.time(asker));
    await sleep(pauseMs);
  }
  return delays;
}

async function timeTaps(askers: readonly Asker[]): Promise<number[]> {
  await sleep(1000);
  const times = [];
  for (const { pane } of askers) {
    const { prompt_id } = await pane.get();
    const tappedAt = Date.now();
    await pane.answer({ type: 'confirm', value: true, prompt_id });
    const { summary } = await pane.when('the answer', (now) => now.summary.startsWith('done'));
    times.push(Number(/\d+/.exec(summary)) - tappedAt);
  }
  return times;
}
