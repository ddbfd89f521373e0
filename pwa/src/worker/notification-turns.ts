let lastStep = Promise.resolve();

/** Chromium can lose track of a notification that is being shown just as the list of them is read. */
export function inTurn(step: () => Promise<void>): Promise<void> {
  lastStep = lastStep.then(step).catch(console.error);
  return lastStep;
}
