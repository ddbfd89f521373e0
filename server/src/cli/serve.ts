import { loadSettings, type ServeFlags } from '../config/settings.ts';
import { greeting } from './greeting.ts';
import { warn } from './output.ts';
import { startRelay } from './start-relay.ts';

/** A tmux server that hangs must not keep the relay from stopping. */
const STOP_TIMEOUT_MS = 10_000;

export async function serve(flags: ServeFlags): Promise<void> {
  const settings = loadSettings(flags);
  for (const warning of settings.warnings) warn(warning);
  // The terminal may be gone, or the reader of a pipe. Neither is a reason to stop watching.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

  const stopSignal = nextStopSignal();
  const relay = await startRelay(settings);
  console.log(await greeting(settings, relay));

  // Ctrl-C means "I am done". The others mean a restart or a logout, across which no line may be lost.
  const release = (await stopSignal) === 'SIGINT';
  await relay.stop({ release });
  // Where no output is stored, the core removes the pipes in any case.
  if (release || settings.logs.keepMs === null) console.log('\nStopped. tmux is as it was.');
  else console.log('Stopped. Output is kept for the next start; `beckon release` ends that.');
  process.exit(0);
}

/** The listeners stay, because one Ctrl-C arrives twice under npm, which passes it on. */
function nextStopSignal(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => {
        setTimeout(giveUp, STOP_TIMEOUT_MS);
        resolve(signal);
      });
    }
  });
}

function giveUp(): void {
  warn('Could not stop cleanly in time. `beckon release` removes any pipes that are left.');
  process.exit(1);
}
