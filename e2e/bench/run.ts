// What `beckon run` adds to a program's start, and to each key.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beckonRun, Tab } from '../support/terminal.ts';
import { World } from '../support/world.ts';
import { percentile } from './measure.ts';

const STARTS = 20;
const KEYS = 1000;
const ECHO = ['sh', '-c', 'stty raw -echo; printf ready; exec cat'];

const world = new World();
try {
  await world.start();
  world.write('bin/echoer', `#!/bin/sh\n${ECHO[2]}\n`, 0o755);
  world.env.PATH = `${join(world.dir, 'bin')}:${world.env.PATH}`;
  await world.beckon(['shim', 'install', 'echoer']);
  const direct = await measure(ECHO);
  console.log(
    `\nWith a relay running: ${STARTS} starts to the first output, and ${KEYS} keys to their echo.`,
  );
  const ways = { 'beckon run': beckonRun(world, ...ECHO), 'A shim': [join(world.home, 'shims/echoer')] };
  for (const [name, command] of Object.entries(ways)) {
    const { starts, keys } = await measure(command);
    const gain = (times, without, share) => percentile(times, share) - percentile(without, share);
    const [start, slowStart] = [0.5, 0.95].map((share) => gain(starts, direct.starts, share).toFixed(0));
    const [key, slowKey] = [0.5, 0.95].map((share) => gain(keys, direct.keys, share).toFixed(2));
    console.log(`${name}: a start gains p50 ${start} ms, p95 ${slowStart} ms (goal: under 150 ms)`);
    console.log(`  A key gains p50 ${key} ms, p95 ${slowKey} ms (goal: under 1 ms)`);
  }
} finally {
  await world.close();
}

async function measure(command: string[]): Promise<{ starts: number[]; keys: number[] }> {
  const [starts, keys] = [[], []];
  while (starts.length < STARTS) {
    const startedAt = performance.now();
    const tab = new Tab(world, command);
    await nextOutput(tab);
    starts.push(performance.now() - startedAt);
    await sleep(300);
    while (starts.length === STARTS && keys.length < KEYS) {
      const pressedAt = performance.now();
      tab.type('x');
      await nextOutput(tab);
      keys.push(performance.now() - pressedAt);
      await sleep(10);
    }
    tab.pty.kill('SIGTERM');
    await tab.ended;
  }
  return { starts, keys };
}

function nextOutput({ pty }: Tab): Promise<void> {
  return new Promise((resolve) => {
    const listening = pty.onData(() => {
      listening.dispose();
      resolve();
    });
  });
}
