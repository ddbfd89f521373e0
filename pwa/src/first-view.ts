import { access, live } from './data/index.ts';

/** With nothing stored and no link, there is nothing to wait for. */
const PATIENCE_MS = 500;

/** Resolves once the first view has been drawn. Whatever that view does not need waits for this. */
export function firstView(): Promise<void> {
  return new Promise((resolve) => {
    const afterFrame = () => requestAnimationFrame(() => setTimeout(resolve));
    const stop = live.subscribe(() => {
      if (!live.loaded) return;
      stop();
      afterFrame();
    });
    if (!access.paired || live.loaded) afterFrame();
    setTimeout(resolve, PATIENCE_MS);
  });
}
