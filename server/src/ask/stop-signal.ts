const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Leaves time to withdraw a question. A second signal ends the process at once. */
export function onStopSignal(stop: (signal: NodeJS.Signals) => void): void {
  const listener = (signal: NodeJS.Signals): void => {
    for (const name of STOP_SIGNALS) process.off(name, listener);
    stop(signal);
  };
  for (const name of STOP_SIGNALS) process.on(name, listener);
}
