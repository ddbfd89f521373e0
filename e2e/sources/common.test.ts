// What every source must do.
import { describe, expect } from 'vitest';
import { test } from '../support/test.ts';
import { WAYS } from './ways.ts';

const DEPLOY = { type: 'confirm', prompt: 'Deploy?' };

describe.for(Object.keys(WAYS))('%s', (source) => {
  async function start(world) {
    await world.start();
    const program = await WAYS[source](world);
    expect(await program.pane.listed()).toMatchObject({ source });
    return program;
  }

  test('each type of question is shown, and takes one answer', async ({ world }) => {
    const { pane, ask, answers } = await start(world);
    const cases = [
      [DEPLOY, false],
      [{ type: 'choice', prompt: 'Where?', options: ['Staging', 'Production'] }, 'Production'],
      [{ type: 'text', prompt: 'Name?' }, 'Zoë; $(true) "quoted"'],
    ];
    for (const [{ type, prompt, options }, value] of cases) {
      await ask({ type, prompt, options });
      const { prompt_id, ...shown } = await pane.waiting((now) => now.prompt === prompt);
      expect([shown.input_type, shown.options]).toEqual([type, options]);
      const both = await Promise.all([1, 2].map(() => pane.answer({ type, value, prompt_id })));
      expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
      const { reply_id } = both.find(({ status }) => status === 200).body;
      await expect
        .poll(async () => (await world.api('GET', `/replies/${reply_id}`)).body.state)
        .toBe('confirmed');
    }
    await expect.poll(answers).toEqual(['no', '2', 'Zoë; $(true) "quoted"']);
  });

  test('a late answer reaches neither the next question nor a program that has moved on', async ({
    world,
  }) => {
    const { pane, ask, say, answers } = await start(world);
    await ask(DEPLOY);
    const first = await pane.waiting();
    await ask(DEPLOY);
    const second = await pane.waiting(({ prompt_id }) => prompt_id !== first.prompt_id);
    const yes = ({ prompt_id }) => pane.answer({ type: 'confirm', value: true, prompt_id });
    expect((await yes(first)).body.error.code).toBe('stale_prompt');
    await say('Timed out.');
    await pane.when('the question to go', ({ status }) => status !== 'waiting_input');
    expect((await yes(second)).body.error.code).toBe('not_waiting');

    await ask({ type: 'text', prompt: 'Anything else?' });
    await pane.answer({ type: 'text', value: 'last', prompt_id: (await pane.waiting()).prompt_id });
    await expect.poll(answers).toEqual(['last']);
  });

  test('a question keeps its id over a crash, and a repeated reply is taken once', async ({ world }) => {
    const { pane, ask, answers } = await start(world);
    await ask(DEPLOY);
    const { uid, prompt_id } = await pane.waiting();
    await world.stop('SIGKILL');
    await world.start();
    expect(await pane.waiting()).toMatchObject({ uid, prompt_id });

    const reply = { type: 'confirm', value: true, prompt_id, reply_id: 'once' };
    expect((await pane.answer(reply)).status).toBe(200);
    await expect.poll(answers).toEqual(['yes']);
    await world.stop('SIGKILL');
    await world.start();
    await ask({ type: 'text', prompt: 'Anything else?' });
    const last = await pane.waiting(({ input_type }) => input_type === 'text');
    expect((await pane.answer(reply)).status).toBe(200);
    await pane.answer({ type: 'text', value: 'last', prompt_id: last.prompt_id });
    await expect.poll(answers).toEqual(['yes', 'last']);
  });

  test('what it says is logged and redacted, and outlasts it', async ({ world }) => {
    const { pane, ask, say, exit } = await start(world);
    await say(`Using sk-ant-${'a1'.repeat(12)}`);
    await ask(DEPLOY);
    const { prompt_id } = await pane.waiting();
    await exit(0);
    await pane.when('the end', ({ status }) => status === 'exited');
    expect(await pane.log()).toContain(`Using sk-ant-${'•'.repeat(24)}`);
    expect((await pane.answer({ type: 'confirm', value: true, prompt_id })).body.error.code).toBe(
      'not_waiting',
    );
    expect((await world.api('DELETE', pane.path)).status).toBe(204);
  });
});
