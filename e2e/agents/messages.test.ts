import { describe, expect } from 'vitest';
import { test } from './agent.ts';
import { AGENT_NAMES } from './setups.ts';

const LONG = Array.from(
  { length: 30 },
  (_, n) => `Line ${n + 1} of the brief, with 日本語 and a "quote";`,
).join('\n');

describe.each(AGENT_NAMES)('%s', (name) => {
  test('messages arrive whole, and a quoted dialog is no question', async ({ launch }) => {
    const agent = await launch(name);
    for (const text of ['a\nb', '? what about @', 'do:quote']) {
      await agent.say(text);
      await expect.poll(() => agent.model.messages.at(-1)).toContain(text);
      await agent.when('to finish', (pane) => pane.detail === 'complete');
    }
    await agent.say(`${LONG}\ndo:error`);
    expect((await agent.when('to fail', (pane) => pane.status === 'error')).summary).toContain('not valid');
    expect(agent.model.messages[3]).toContain(LONG);
  });

  test('queued messages follow one another from turn to turn, but not past a turn from the desk', async ({
    launch,
  }) => {
    const agent = await launch(name);
    const { turn_id } = await agent.idle();
    const send = (text, reply_id, after_reply) =>
      agent.pane.message({ text, turn_id, reply_id, after_reply });
    const heard = async (text) => {
      await expect.poll(() => agent.model.messages.join('\n')).toContain(text);
      await agent.idle();
    };
    expect((await send('First of all', 'one')).status).toBe(200);
    expect((await send('Hard on its heels', 'two', 'one')).status).toBe(200);
    await heard('Hard on its heels');
    expect((await send(`${LONG}\nThe tall one`, 'three', 'two')).status).toBe(200);
    await heard('The tall one');
    expect((await send('And a fourth', 'four', 'three')).status).toBe(200);
    await heard('And a fourth');

    const before = await agent.idle();
    await agent.world.tmux('set-buffer', 'From the desk', ';', 'paste-buffer', '-dp', '-t', agent.pane.id);
    await agent.when('to show the draft', (pane) => pane.draft === 'From the desk');
    await agent.press('Enter');
    await agent.when('another turn', (pane) => pane.turn_id !== before.turn_id);
    expect((await send('Too late', 'five', 'four')).body.error.code).toBe('stale_turn');
  });

  test('a turn is interrupted, and the next message arrives alone', async ({ launch }) => {
    const agent = await launch(name);
    await agent.say('do:hang');
    await expect.poll(() => agent.model.messages.at(-1)).toContain('do:hang');
    const { turn_id } = await agent.when('to work', (pane) => pane.status === 'running');
    expect((await agent.pane.interrupt({ turn_id })).body.state).toBe('confirmed');
    await agent.say('Something else');
    await expect.poll(() => agent.model.messages.at(-1).trim()).toBe('Something else');
  });

  test('a draft is in the way until it is sent or replaced', async ({ launch }) => {
    const agent = await launch(name);
    await agent.idle();
    await agent.press('half a thought');
    await agent.when('to show the draft', (pane) => pane.draft === 'half a thought');
    expect((await agent.pane.message({ text: 'mine' })).body.error.code).toBe('draft_in_the_way');
    await agent.say('half a thought', { send_draft: true });
    await expect.poll(() => agent.model.messages.at(-1)).toContain('half a thought');

    await agent.when('to finish', (pane) => pane.detail === 'complete');
    await agent.world.tmux('set-buffer', 'one\ntwo', ';', 'paste-buffer', '-dp', '-t', agent.pane.id);
    const { draft } = await agent.when('to show the draft', (pane) => pane.draft === 'one\ntwo');
    await agent.press('Up');
    await agent.say('mine', { replace_draft: draft });
    await expect.poll(() => agent.model.messages.at(-1).trim()).toBe('mine');
    expect((await agent.world.api('GET', '/audit')).body[0].context).toContain('one\ntwo');
  });

  test('a shell command runs only when asked for, and leaves the composer free', async ({ launch }) => {
    const agent = await launch(name);
    await agent.idle();
    expect((await agent.pane.message({ text: '!touch ran.txt' })).status).toBe(422);
    await agent.say('!touch ran.txt', { shell: true });
    await expect.poll(() => agent.made('ran.txt')).toBe(true);
    // The command's own turn may only now be showing.
    await agent.say('Hello again', { turn_id: undefined });
    await expect.poll(() => agent.model.messages.at(-1)).toContain('Hello again');
  });
});

test('claude: the log has each line once and in order, through dialogs of any height', async ({ launch }) => {
  const agent = await launch('claude', { cols: 80, rows: 24 });
  const words = ['bash', 'edit', 'long', 'fetch'];
  for (const word of words) {
    await agent.say(`do:${word}`);
    await agent.choose(await agent.when('to ask', (pane) => pane.prompt_id), /^No/);
  }
  await agent.idle();
  const log = await agent.pane.log();
  const messages = log.filter((line) => line.startsWith('❯ do:'));
  expect(messages).toEqual(words.map((word) => `❯ do:${word}`));
  expect(log.slice(0, log.indexOf('❯ do:bash')).join()).not.toContain('proceed');
});
