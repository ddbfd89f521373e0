import { expect, onTestFinished, test } from 'vitest';
import { privateTmux } from '../test/private-tmux.ts';
import { startCore } from './start-core.ts';
import { Database, IN_MEMORY } from './store/database.ts';

const WAIT = { timeout: 15_000 };

function optionsFor({ folder, socket, env }, keepMs = 1e9) {
  const logs = { keepMs, maxBytesPerPane: 1e6, maxBytesTotal: 1e7 };
  const servers = [{ name: 'local', socket }];
  return {
    home: folder,
    database: new Database(IN_MEMORY),
    servers,
    ignore: [],
    logs,
    input: 'all',
    env,
    warn: () => {},
  };
}

async function start(options) {
  const core = await startCore(options);
  onTestFinished(() => core.stop({ release: true }));
  return core;
}

test('old lines and closed panes expire', async () => {
  const tmux = privateTmux();
  const open = await tmux.open('seq 100; sleep 99');
  const closed = await tmux.open('sleep 99');
  const core = await start(optionsFor(tmux, 500));
  await tmux.run('kill-pane', '-t', closed);
  await expect
    .poll(() => core.logs.read(open, { limit: 10 }), WAIT)
    .toMatchObject({ first: 77, end: 77, lines: [] });
  await expect.poll(() => core.panes.list().map((pane) => pane.pane_id), WAIT).toEqual([open]);
});

test('a server that is no longer named loses its pipes, and its panes end', async () => {
  const tmux = privateTmux();
  await tmux.open('sleep 99');
  const options = optionsFor(tmux);
  await (await startCore(options)).stop({ release: false });
  await expect.poll(() => tmux.run('display', '-p', '#{pane_pipe}'), WAIT).toBe('1');
  const core = await start({ ...options, servers: [] });
  expect(await tmux.run('display', '-p', '#{pane_pipe}')).toBe('0');
  expect(core.panes.list()).toMatchObject([{ status: 'exited' }]);
});

test('a server that is named twice has its panes listed once', async () => {
  const tmux = privateTmux();
  await tmux.open('sleep 99');
  const servers = ['one', 'two'].map((name) => ({ name, socket: tmux.socket }));
  const core = await start({ ...optionsFor(tmux), servers });
  expect(core.panes.list()).toMatchObject([{ pane_id: expect.stringMatching(/^(one|two):%0$/) }]);
});
