import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const ASK = sh.ask('TYPE: confirm', 'MESSAGE: Deploy?');

test.for(['kill-pane', 'kill-server'])('%s confirms no answer that lay unread', async (kill, { world }) => {
  await world.start();
  const pane = await world.open(`stty -echo\n${ASK}exec sleep 900`);
  const { prompt_id } = await pane.waiting();
  const answering = pane.answer({ type: 'confirm', value: true, prompt_id, reply_id: 'unread' });
  await expect.poll(async () => (await world.api('GET', '/audit')).body[0]?.state).toBe('delivered');
  await world.tmux(kill, ...(kill === 'kill-pane' ? ['-t', pane.id] : []));
  await pane.when('its end', ({ status }) => status === 'exited');
  await answering;
  expect((await world.api('GET', '/replies/unread')).body.state).toBe('delivered');
});

test('a program that takes its answer and exits confirms it', async ({ world }) => {
  await world.start();
  const pane = await world.open(ASK + sh.take);
  const { prompt_id } = await pane.waiting();
  await pane.answer({ type: 'confirm', value: true, prompt_id, reply_id: 'taken' });
  await expect.poll(async () => (await world.api('GET', '/replies/taken')).body.state).toBe('confirmed');
});
