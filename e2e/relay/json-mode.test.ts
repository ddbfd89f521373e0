import { join } from 'node:path';
import { expect } from 'vitest';
import { beckonRun, newestSession, Tab } from '../support/terminal.ts';
import { test } from '../support/test.ts';
import { ROOT, sh } from '../support/world.ts';

const log = (name) => join(ROOT, `server/test/events/${name}.jsonl`);
/** Plays Codex's events, and stays in the tool until the test writes `go`. */
const CODEX = `head -n 3 '${log('codex-tool')}'\n${sh.await('go')}tail -n +4 '${log('codex-tool')}'\n`;
const AT_WORK = { agent: 'codex', status: 'running', session_id: expect.stringMatching(/^01a2/) };

test("in a shell, an agent's outcome stays until the next command, and a printed log leaves none", async ({
  world,
}) => {
  await world.start();
  world.write('codex', `#!/bin/bash\n${CODEX}`, 0o755);
  const pane = await world.open('PS1="me@box:~$ " exec bash --norc');
  const run = (command) => world.tmux('send-keys', '-t', pane.id, command, 'Enter');
  await pane.when('the prompt', ({ status }) => status === 'idle');
  await run('./codex');
  expect(await pane.when('the tool', ({ detail }) => detail === 'tool')).toMatchObject(AT_WORK);

  world.write('go', '');
  const done = await pane.when(
    'the shell',
    ({ lines, command }) => command === 'bash' && lines.at(-1)?.includes('me@box'),
  );
  await expect
    .poll(() => pane.get())
    .toMatchObject({ status: 'idle', detail: 'complete', summary: 'Done with that.' });
  expect((await pane.message({ text: 'reboot', turn_id: done.turn_id })).status).toBe(409);
  expect((await pane.keys({ screen_id: (await pane.get()).screen_id, text: 'reboot' })).status).toBe(409);

  await run(`cat '${log('gemini-error')}'`);
  await pane.when('the log', ({ lines }) => lines.join().includes('"status":"error"'));
  await expect.poll(() => pane.get()).toMatchObject({ agent: null, status: 'idle', detail: null });
});

test('under beckon run, piped events are read, and the ended session keeps its last words', async ({
  world,
}) => {
  await world.start();
  const command = beckonRun(world, 'bash', world.write('job.sh', CODEX));
  const tab = new Tab(world, ['bash', '-c', '"$@" | cat', 'bash', ...command]);
  const pane = await newestSession(world);
  expect(await pane.when('the tool', ({ detail }) => detail === 'tool')).toMatchObject(AT_WORK);
  world.write('go', '');
  await tab.ended;
  await expect
    .poll(() => pane.get())
    .toMatchObject({ ...AT_WORK, status: 'exited', summary: 'Done with that.' });
});
