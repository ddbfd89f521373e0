import { World } from '../support/world.ts';
import { FaultRun } from './run.ts';

const PANES = 30;
const PROGRESS_EVERY = 500;
const MAX_SHOWN = 10;

/** Does a run and prints its report. Gives whether every promise held. */
export async function runAndPrint(seed: number, count: number): Promise<boolean> {
  console.log(
    `Seed ${seed}, ${count} questions in ${PANES} panes. SIGTERM to ${process.pid} ends it early, with a report.`,
  );
  const startedAt = performance.now();
  const seconds = (): number => Math.round((performance.now() - startedAt) / 1000);
  let printed = 0;
  const progress = (asked: number): void => {
    if (asked < printed + PROGRESS_EVERY) return;
    printed += PROGRESS_EVERY;
    console.log(`${printed} asked after ${seconds()} s`);
  };
  const ending = new AbortController();
  process.once('SIGTERM', () => ending.abort());

  const world = new World();
  // tmux is in no process group of ours, so Ctrl-C would leave it running.
  process.on('SIGINT', () => void world.close().finally(() => process.exit(130)));
  const run = new FaultRun(world, { seed, count, panes: PANES, progress, signal: ending.signal });
  const { breaches, ...counts } = await run.run().finally(() => world.close());

  for (const [title, tally] of Object.entries(counts)) {
    console.log(`\n${title}`);
    for (const name of Object.keys(tally).sort()) console.log(`${String(tally[name]).padStart(8)}  ${name}`);
  }
  console.log('\nbreaches');
  for (const [name, cases] of Object.entries(breaches)) {
    console.log(`${String(cases.length).padStart(8)}  ${name}`);
    for (const story of cases.slice(0, MAX_SHOWN)) console.log(`            ${story}`);
  }
  const isTelling = 'answered by a device' in counts.fates;
  if (!isTelling)
    console.log('\nNo device answered anything, so this run shows nothing. Ask more questions.');
  const hasHeld = isTelling && Object.values(breaches).every((cases) => cases.length === 0);
  console.log(`\n${hasHeld ? 'Passed' : 'FAILED'} with seed ${seed}, in ${seconds()} s.`);
  return hasHeld;
}
