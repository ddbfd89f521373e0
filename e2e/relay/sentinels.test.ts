import { expect } from 'vitest';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const say = (words, name = 'TALLY') => `printf '\\033]9;%s\\007' '${name}=${words}'\n`;
/** Output is recorded from when the pane is listed. */
async function open(world, script) {
  if (!world.relay) await world.start();
  const pane = await world.open(sh.await('go') + script);
  await pane.listed();
  world.write('go', '');
  return pane;
}
const notWaiting = (pane) => pane.when('the question to close', ({ status }) => status !== 'waiting_input');

test('a run from BEGIN to DONE, with an answer of each kind', async ({ world }) => {
  const pane = await open(
    world,
    [
      say('BEGIN id=run%2042 cwd=%2Ftmp agent=deployer'),
      say('WORKING phase=building%20caf%C3%A9', 'BECKON'),
      sh.await('built'),
      `printf 'Ship it [y/N] '\n`,
      say('PENDING kind=yn pid=a'),
      sh.take,
      say('PENDING kind=menu pid=b choices=1,2,3'),
      `printf 'Where to\\n1) Staging\\n2) Production\\n3) Nowhere\\n> '\n`,
      sh.take,
      `printf 'Name it '\nprintf '\\033]9;TAL'; sleep 0.2; printf 'LY=PENDING kind=text\\033'; sleep 0.2; printf '\\\\'\n`,
      sh.take,
      say('DONE'),
      sh.await('again'),
      say('ERROR code=E%2042'),
      sh.drain,
    ].join(''),
  );
  expect(await pane.when('work', ({ summary }) => summary === 'building café')).toMatchObject({
    status: 'running',
    agent: 'deployer',
    session_id: 'run 42',
  });
  world.write('built', '');

  const confirm = await pane.waiting(({ input_type }) => input_type === 'confirm');
  expect((await pane.answer({ type: 'confirm', value: true, prompt_id: confirm.prompt_id })).body.state).toBe(
    'confirmed',
  );
  const menu = await pane.waiting(({ input_type }) => input_type === 'choice');
  expect(menu).toMatchObject({ prompt: 'Where to', options: ['Staging', 'Production', 'Nowhere'] });
  await pane.answer({ type: 'choice', value: 'Production', prompt_id: menu.prompt_id });
  const text = await pane.waiting(({ prompt }) => prompt === 'Name it');
  await pane.answer({ type: 'text', value: 'Otter', prompt_id: text.prompt_id });

  await pane.when('the end', ({ status, detail }) => status === 'idle' && detail === 'complete');
  expect(world.read('got')).toBe('yes\n2\nOtter\n');
  world.write('again', '');
  await pane.when('the error', ({ status, summary }) => status === 'error' && summary === 'Error E 42');
  expect((await pane.log()).join()).not.toMatch(/TALLY|PENDING/);
});

test.for([
  ['its ACK', say('PROMPT_ACK pid=a sel=yes')],
  ['the next sentinel', say('WORKING')],
  ['later output', `printf '\\nmoved on\\n'\n`],
  ['exit', 'exit\n'],
  ["a shell's prompt", `PS1='$ ' exec bash --norc\n`],
])('%s closes the question', async ([, closer], { world }) => {
  const pane = await open(
    world,
    `printf 'Deploy? [y/N] '\n${say('PENDING kind=yn pid=a')}${sh.await('close')}${closer}${sh.drain}`,
  );
  const { prompt_id } = await pane.waiting();
  world.write('close', '');
  await notWaiting(pane);
  expect((await pane.answer({ type: 'confirm', value: true, prompt_id })).status).toBe(409);
  expect(world.read('got')).toBe('');
});

test('the same PENDING again is another question, though the screen is the same', async ({ world }) => {
  const ask = say('PENDING kind=yn pid=a');
  const pane = await open(world, `stty -echo; echo Again\n${ask}read -r first\n${ask}${sh.drain}`);
  const { prompt_id } = await pane.waiting();
  await world.tmux('send-keys', '-t', pane.id, 'no', 'Enter');
  await pane.waiting((now) => now.prompt_id !== prompt_id);
  expect((await pane.answer({ type: 'confirm', value: true, prompt_id })).body.error.code).toBe(
    'stale_prompt',
  );
});

test('a question keeps its id over typing at the desk, a resize and a crash', async ({ world }) => {
  const pane = await open(world, `printf 'Name it '\n${say('PENDING kind=text')}${sh.take}${sh.drain}`);
  const { prompt_id } = await pane.waiting();
  await world.tmux('resize-window', '-t', pane.id, '-x', '60', '-y', '20');
  await expect.poll(async () => (await world.api('GET', `${pane.path}/output`)).body.cols).toBe(60);
  await world.stop('SIGKILL');
  await world.start();
  expect((await pane.waiting()).prompt_id).toBe(prompt_id);
  await world.tmux('send-keys', '-t', pane.id, 'ab');
  expect((await pane.waiting(({ draft }) => draft === 'ab')).prompt_id).toBe(prompt_id);
  expect((await pane.answer({ type: 'text', value: 'c', prompt_id })).body.error.code).toBe(
    'draft_in_the_way',
  );
});

test('a question asked while the relay is down opens, unless it was answered meanwhile', async ({
  world,
}) => {
  const script = `${sh.await('down')}printf 'Ship it '\n${say('PENDING kind=yn')}read -r a; echo taken; read -r b`;
  const [waiting, answered] = [await open(world, script), await open(world, script)];
  await world.stop();
  world.write('down', '');
  await expect.poll(() => world.tmux('capture-pane', '-p', '-t', answered.id)).toContain('Ship it');
  await world.tmux('send-keys', '-t', answered.id, 'no', 'Enter');
  await expect.poll(() => world.tmux('capture-pane', '-p', '-t', answered.id)).toContain('taken');
  await world.start();
  expect(await waiting.waiting()).toMatchObject({ input_type: 'confirm', prompt: 'Ship it' });
  await answered.when('a doubt', ({ detail }) => detail === 'possibly_waiting');
});
