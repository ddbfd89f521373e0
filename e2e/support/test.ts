import { test as base } from 'vitest';
import { World } from './world.ts';

const QR_ROW = /^.*[▀▄█].*\n/gm;

/** vitest's `test`, with a world of its own for each case that asks for one. */
export const test = base.extend<{ world: World }>({
  world: async ({ task }, use) => {
    const world = new World();
    await use(world);
    if (task.result?.state === 'fail')
      console.error(`The relay said:\n${world.relayLog.replace(QR_ROW, '')}`);
    await world.close();
  },
});
