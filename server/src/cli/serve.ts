import { loadSettings, type ServeFlags } from '../config/settings.ts';
import { VERSION } from '../config/version.ts';
import { greeting, HOW_TO_PAIR, isPlainOnNetwork, PLAIN_HTTP } from './greeting.ts';
import { Log, runsAsService } from './log.ts';
import { divertWarnings, warn } from './output.ts';
import { startResilientRelay } from './resilient-relay.ts';

/** A tmux server that hangs must not keep the relay from stopping. */
const STOP_TIMEOUT_MS = 10_000;

export async function serve(flags: ServeFlags): Promise<void> {
  const settings = loadSettings(flags);
  const log = new Log(settings.logFormat);
  if (settings.proxyLogin) log.hide(settings.proxyLogin.secret);
  divertWarnings((message) => log.write('warn', 'warning', message));
  // The terminal may be gone, or the reader of a pipe. Neither is a reason to stop watching.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  const fail = (event: string, message: string): never => {
    log.write('error', event, message);
    process.exit(1);
  };
  process.on('uncaughtException', (error) => fail('crashed', error?.stack ?? String(error)));

  const stopSignal = nextStopSignal();
  const relay = await startResilientRelay(settings, log).catch((error: Error) =>
    fail('start_failed', error.message),
  );
  // What is kept for ever gets no pairing code, and no prose between its JSON.
  const isKept = settings.logFormat === 'json' || runsAsService();
  const speaks = !(isKept && log.isJson);
  if (speaks) console.log(await greeting(settings, relay, isKept ? undefined : relay.openPairing()));
  else if (isPlainOnNetwork(settings)) warn(PLAIN_HTTP);
  const facts = { version: VERSION, url: relay.url, pid: process.pid, read_only: settings.readOnly };
  log.write('info', 'started', `Beckon is up. ${HOW_TO_PAIR}`, facts);

  // Ctrl-C means "I am done". The others mean a restart or a logout, across which no line may be lost.
  const signal = await stopSignal;
  await relay.stop({ release: signal === 'SIGINT' });
  // Where no output is stored, the core removes the pipes in any case.
  const released = signal === 'SIGINT' || settings.logs.keepMs === null;
  const farewell = released
    ? 'Stopped. tmux is as it was.'
    : 'Stopped. Output is kept for the next start; `beckon release` ends that.';
  log.write('info', 'stopped', farewell, { signal, released });
  if (speaks) console.log(released ? `\n${farewell}` : farewell);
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
