import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { beckonRun, newestSession, Tab } from '../support/terminal.ts';
import { test as base } from '../support/test.ts';
import { Model } from './models/model.ts';
import { DONE } from './models/scripts.ts';
import { AGENT_NAMES, SETUPS } from './setups.ts';

const SLOW_MS = 90_000;
/** The message follows. */
const FLAGS = {
  claude: '--allowedTools=Bash --output-format stream-json --verbose -p',
  codex: 'exec --json --skip-git-repo-check --sandbox danger-full-access',
  gemini: '--yolo -o stream-json -p',
  opencode: 'run --format json',
};

/** `commandFor` gives the shell command that runs the agent on one message. */
const test = base.extend<{ commandFor: (name: string, message: string) => Promise<string> }>({
  commandFor: async ({ world }, use) => {
    const models: Model[] = [];
    await use(async (name, message) => {
      const model = new Model(SETUPS[name].api, join(world.dir, 'work'));
      models.push(model);
      mkdirSync(model.folder, { recursive: true });
      await model.start();
      const start = SETUPS[name].prepare(world, model).replace('--no-daemon', '');
      return `cd ${model.folder}; OPENCODE_PERMISSION='{"bash":"allow"}' ${start} ${FLAGS[name]} '${message}'`;
    });
    for (const model of models) model.stop();
  },
});

describe.each(AGENT_NAMES)('%s', (name) => {
  test('run from a shell, it leaves its last words, and then its error', async ({ world, commandFor }) => {
    await world.start();
    const pane = await world.open('PS1="me@box:~$ " exec bash --norc');
    const run = async (message, what, isOver) => {
      await pane.when('the prompt', ({ lines }) => /me@box:~\$ ?$/.test(lines.at(-1) ?? ''), SLOW_MS);
      await world.tmux('send-keys', '-t', pane.id, await commandFor(name, message), 'Enter');
      return pane.when(what, isOver, SLOW_MS);
    };
    const done = await run('do:bash', 'the end of the turn', ({ detail }) => detail === 'complete');
    expect(done).toMatchObject({ agent: name, summary: DONE, session_id: expect.any(String) });
    const failed = await run('do:error', 'the error', ({ status }) => status === 'error');
    expect(failed).toMatchObject({ agent: name, summary: expect.stringMatching(/^[^{]*was not valid/) });
  });

  test('under beckon run it is seen to think, and piped it leaves its last words', async ({
    world,
    commandFor,
  }) => {
    await world.start();
    const script = async (message) => world.write(`${message.slice(3)}.sh`, await commandFor(name, message));
    const piped = new Tab(world, [
      'bash',
      '-c',
      '"$@" </dev/null | cat',
      'bash',
      ...beckonRun(world, 'bash', await script('do:bash')),
    ]);
    const ended = await newestSession(world);
    await piped.ended;
    await expect.poll(() => ended.get()).toMatchObject({ status: 'exited', summary: DONE });

    // OpenCode prints nothing until its model answers.
    if (name === 'opencode') return;
    const tab = new Tab(world, beckonRun(world, 'bash', await script('do:hang')));
    const pane = world.pane(`terminal:%${tab.pty.pid}`);
    const working = await pane.when('thought', ({ detail }) => detail === 'thinking', SLOW_MS);
    expect(working).toMatchObject({ agent: name, summary: 'Thinking…', session_id: expect.any(String) });
    tab.type('\x03');
    await tab.ended;
  });
});
