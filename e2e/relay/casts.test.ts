import { readdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { expect } from 'vitest';
import { listenOverSse } from '../support/streams.ts';
import { test } from '../support/test.ts';
import { ROOT } from '../support/world.ts';

const FOLDER = join(ROOT, 'e2e/fixtures/casts');
/** In a longer silence the replay waits for the state that the recording is in, not for the time. */
const SILENCE_S = 0.5;

const withoutRepeats = (states) => states.filter((state, index) => state !== states[index - 1]);

/** An agent's raw output (asciicast v2), with a marker at each change of its state. */
test.for(readdirSync(FOLDER))(
  '%s goes through its states in order, with no flicker',
  async (file, { world }) => {
    const [header, ...events] = readFileSync(join(FOLDER, file), 'utf8').trim().split('\n').map(JSON.parse);
    await execa('mkfifo', [join(world.dir, 'stream')]);
    await world.start();
    const script = `stty raw -echo; exec -a ${file.split('-')[0]} cat stream`;
    const pane = await world.open(script, { cols: header.width, rows: header.height });
    const stream = await open(join(world.dir, 'stream'), 'w');
    await pane.listed();
    const client = await listenOverSse(world);

    const marked = [];
    const reachesMark = () =>
      pane.when(`the state ${marked.at(-1)}`, ({ status }) => status === marked.at(-1));
    for (const [index, [at, kind, data]] of events.entries()) {
      const pause = at - (events[index - 1]?.[0] ?? at);
      const hasDrawnMark = marked.length > 0 && kind !== 'm';
      if (pause > SILENCE_S && hasDrawnMark) await reachesMark();
      else await sleep(Math.min(pause, SILENCE_S) * 1000);
      if (kind === 'o') await stream.write(data);
      if (kind === 'm') marked.push(data);
      if (kind === 'r')
        await world.tmux('resize-window', '-t', pane.id, '-x', ...data.replace('x', ' -y ').split(' '));
    }
    await reachesMark();

    const heard = () => {
      const states = client.events.filter((event) => event.pane_id === pane.id).map((event) => event.status);
      return withoutRepeats(states.slice(states.indexOf('idle')));
    };
    await expect.poll(heard).toEqual(marked);
    client.response.destroy();
    await stream.close();
  },
);
