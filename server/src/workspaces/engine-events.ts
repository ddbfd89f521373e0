import { setTimeout as sleep } from 'node:timers/promises';
import { LABEL } from './places.ts';
import { runTethered } from './tether.ts';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
const FILTERS = [
  'type=container',
  `label=${LABEL}`,
  ...['start', 'die', 'destroy', 'oom'].map((action) => `event=${action}`),
];

export interface EngineEvent {
  /** By the engine's clock, in nanoseconds. */
  readonly time: string;
  readonly action: string;
  readonly container: string;
}

interface Follower {
  /** It is also given the few past events that the engine still has, at each connection. */
  readonly happened: (event: EngineEvent) => void;
  /** The engine may have gone or come back, so nothing that is known of it holds. */
  readonly interrupted: () => void;
}

/** Follows what befalls the containers of all workspaces, with one process, until the signal. */
export async function followEngine(
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
  follower: Follower,
): Promise<void> {
  const format = '{{.TimeNano}} {{.Action}} {{index .Actor.Attributes "name"}}';
  const filters = FILTERS.flatMap((filter) => ['--filter', filter]);
  const command = ['docker', 'events', '--since', '1', '--format', format, ...filters];
  const onLine = (line: string): void => {
    const [, time, action = '', container = ''] = /^(\d+) (\w+) (\S+)$/.exec(line) ?? [];
    if (time) follower.happened({ time, action, container });
  };
  let pauseMs = FIRST_PAUSE_MS;
  while (!signal.aborted) {
    const began = Date.now();
    await runTethered(command, { env, signal, onLine }).catch(() => undefined);
    if (Date.now() - began > LONGEST_PAUSE_MS) pauseMs = FIRST_PAUSE_MS;
    await sleep(pauseMs, undefined, { signal }).catch(() => undefined);
    pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
    if (!signal.aborted) follower.interrupted();
  }
}
