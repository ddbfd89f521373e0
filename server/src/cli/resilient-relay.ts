import type { Settings } from '../config/settings.ts';
import { markDamaged } from '../recovery/damaged-database.ts';
import type { Log } from './log.ts';
import { warn } from './output.ts';
import { type Relay, startRelay, type Trouble } from './start-relay.ts';

/** Trouble that keeps coming back sooner than this is not mended by starting again. */
const LEAST_RUN_MS = 10_000;
const MOST_SHORT_RUNS = 3;

/** A relay that starts itself again, on the same port, when its database is damaged or its state folder is deleted. */
export async function startResilientRelay(settings: Settings, log: Log): Promise<Relay> {
  // Past a limit on file size, a write should fail as on a full disk, and not end the relay.
  process.on('SIGXFSZ', () => {});
  let shortRuns = 0;
  let isStopping = false;

  const start = (port: number): Promise<Relay> => {
    const startedAt = performance.now();
    let isOver = false;
    const troubled = (trouble: Trouble): void => {
      if (isOver || isStopping) return;
      isOver = true;
      if (trouble === 'damaged') markDamaged(settings.home);
      shortRuns = performance.now() - startedAt < LEAST_RUN_MS ? shortRuns + 1 : 0;
      running = running.then(restart).catch((error: Error) => giveUp(trouble, error));
    };
    return startRelay({ ...settings, port }, log, troubled);
  };

  const restart = async (former: Relay): Promise<Relay> => {
    if (shortRuns > MOST_SHORT_RUNS) throw new Error('it keeps happening. Check the disk.');
    // Neither a deleted spool nor a database without its checkpoints can go on from a pipe.
    await former.stop({ release: true });
    latest = await start(former.port);
    return latest;
  };

  let running = start(settings.port);
  let latest = await running;
  // The start itself may have run into the damage.
  await running;
  return {
    get core() {
      return latest.core;
    },
    url: latest.url,
    port: latest.port,
    openPairing: () => latest.openPairing(),
    async stop(options) {
      isStopping = true;
      await (await running).stop(options);
    },
  };
}

function giveUp(trouble: Trouble, error: Error): never {
  warn(`The database was ${trouble}, and the relay could not recover: ${error.message}`);
  process.exit(1);
}
