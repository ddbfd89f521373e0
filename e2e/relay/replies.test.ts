import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { typedInto } from '../fixtures/typed.ts';
import { test } from '../support/test.ts';
import { sh, until } from '../support/world.ts';

const askText = sh.ask('TYPE: text', 'PROMPT: Branch name:');
const askDeploy = sh.ask('TYPE: confirm', 'MESSAGE: Deploy to production?');
const refusal = ({ status, body }) => [status, body.error?.code];

test('text, choice and confirm are answered in turn, and each is confirmed', async ({ world }) => {
  await world.start();
  const menu = sh.ask('TYPE: choice', 'OPTIONS:', '1) Yes', '2) No', '3) Explain more');
  const pane = await world.open([askText, menu, askDeploy].join(sh.take) + sh.take + sh.drain);
  for (const [type, value] of [
    ['text', 'fix'],
    ['choice', 'Explain more'],
    ['confirm', false],
  ]) {
    const { prompt_id } = await pane.waiting((now) => now.input_type === type);
    const { body } = await pane.answer({ type, value, prompt_id, reply_id: type });
    expect(body).toEqual({ reply_id: type, state: 'confirmed' });
  }
  expect(await typedInto(world, pane)).toBe('fix\n3\nno\n');
  expect((await world.api('GET', '/replies/choice')).body).toEqual({
    reply_id: 'choice',
    state: 'confirmed',
  });
  expect((await world.api('GET', '/audit')).body).toMatchObject([
    { action: 'answer', prompt: 'Deploy to production?', value: 'no', state: 'confirmed', pane_id: pane.id },
    { value: 'Explain more' },
    { prompt: 'Branch name:', value: 'fix' },
  ]);
});

test('text arrives byte for byte, and leaves no buffer in tmux', async ({ world }) => {
  await world.start();
  await world.tmux('set-buffer', 'mine');
  const values = [
    '--help',
    'go;',
    'Enter',
    'C-c',
    `"$HOME" 'a' \\n ~ #{pane_id} $(id) %s`,
    '日本語 🙂',
    '',
    'x'.repeat(3000),
  ];
  const asks = values.map((_, n) => sh.ask('TYPE: text', `PROMPT: Q${n}`) + sh.take);
  const pane = await world.open(asks.join('') + sh.drain);
  for (const [n, value] of values.entries()) {
    await pane.waiting((now) => now.prompt === `Q${n}`);
    expect((await pane.answer({ type: 'text', value })).status).toBe(200);
  }
  expect(await world.tmux('list-buffers', '-F', '#{buffer_sample}')).toBe('mine');
  expect(await typedInto(world, pane)).toBe(`${values.join('\n')}\n`);
});

test('a wrong reply is refused with its cause, and types nothing', async ({ world }) => {
  await world.start();
  const quiet = await world.open(`echo building\n${sh.drain}`);
  const pane = await world.open(askText + sh.drain);
  await quiet.listed();
  await pane.waiting();
  const notWaiting = await quiet.answer({ type: 'text', value: 'rm -rf x' });
  expect(refusal(notWaiting)).toEqual([409, 'not_waiting']);
  expect(notWaiting.body.pane.pane_id).toBe(quiet.id);
  expect(refusal(await quiet.message({ text: 'rm -rf x' }))).toEqual([409, 'no_composer']);
  for (const wrong of [
    { type: 'confirm', value: true },
    { type: 'text', value: 'a\nb' },
    { type: 'text', value: 'x'.repeat(5000) },
  ]) {
    expect(refusal(await pane.answer(wrong))).toEqual([422, 'invalid']);
  }
  await world.tmux('select-pane', '-d', '-t', pane.id);
  expect(refusal(await pane.answer({ type: 'text', value: 'x' }))).toEqual([409, 'input_disabled']);
  await world.tmux('select-pane', '-e', '-t', pane.id);

  // One refusal blocks no later reply.
  expect((await pane.answer({ type: 'text', value: 'good' })).status).toBe(200);
  expect(await typedInto(world, pane)).toBe('good\n');
});

const SAME_WORDS_AGAIN = {
  'below the first': `${askDeploy}read -r _\n${askDeploy}`,
  'on a cleared screen': `clear\n${askDeploy}read -r _\nclear\n${askDeploy}`,
  'on a cleared screen, with echo off': `stty -echo; clear\n${askDeploy}read -r _\nclear\n${askDeploy}`,
};
for (const [where, script] of Object.entries(SAME_WORDS_AGAIN)) {
  test(`the same words asked again ${where} are another question`, async ({ world }) => {
    await world.start();
    const pane = await world.open(script + sh.drain);
    const first = await pane.waiting();
    await world.tmux('send-keys', '-t', pane.id, 'no', 'Enter');
    await pane.waiting((now) => now.prompt_id !== first.prompt_id);
    const late = await pane.answer({ type: 'confirm', value: true, prompt_id: first.prompt_id });
    expect(refusal(late)).toEqual([409, 'stale_prompt']);
    expect(late.body.pane.prompt_id).not.toBe(first.prompt_id);
    expect(await typedInto(world, pane)).toBe('');
  });
}

test('of ten answers at once one wins, and the next question gets none of the others', async ({ world }) => {
  await world.start();
  const pane = await world.open(askText + sh.take + askText + sh.drain);
  const { prompt_id } = await pane.waiting();
  const results = await Promise.all(
    Array.from({ length: 10 }, (_, n) => pane.answer({ type: 'text', value: `v${n}`, prompt_id })),
  );
  const winner = results.findIndex((result) => result.status === 200);
  expect(results.toSpliced(winner, 1).map(refusal)).toEqual(Array(9).fill([409, 'already_answered']));
  expect(await typedInto(world, pane)).toBe(`v${winner}\n`);
});

test('a repeat gets the stored outcome, a refusal too, and adds nothing to the audit', async ({ world }) => {
  await world.start();
  const pane = await world.open(sh.await('go') + askText + sh.take + askText + sh.drain);
  await pane.listed();
  const early = { type: 'text', value: 'early', reply_id: 'early' };
  expect(refusal(await pane.answer(early))).toEqual([409, 'not_waiting']);
  world.write('go', '');
  await pane.waiting();
  expect(refusal(await pane.answer(early))).toEqual([409, 'not_waiting']);
  expect(refusal(await world.api('GET', '/replies/early'))).toEqual([409, 'not_waiting']);

  const reply = { type: 'text', value: 'once', reply_id: 'r1' };
  const repeats = await Promise.all([pane.answer(reply), pane.answer(reply), pane.answer(reply)]);
  expect(repeats.map(({ status }) => status)).toEqual([200, 200, 200]);
  for (const _ of [1, 2])
    expect(refusal(await pane.answer({ ...reply, value: 'other' }))).toEqual([409, 'reply_conflict']);

  const audit = (await world.api('GET', '/audit')).body;
  expect(audit.map(({ reason }) => reason)).toEqual(['reply_conflict', null, 'not_waiting']);
  expect(await typedInto(world, pane)).toBe('once\n');
});

test('an answer that shows no effect is typed again only by Resend', async ({ world }) => {
  await world.start();
  const pane = await world.open(`stty -echo\n${askDeploy}read -r _\n${sh.take}${sh.drain}`);
  const { prompt_id } = await pane.waiting();
  const reply = { type: 'confirm', value: true, prompt_id };
  expect((await pane.answer({ ...reply, reply_id: 'first' })).body.state).toBe('delivered');
  expect((await pane.get()).answered).toMatchObject({ reply_id: 'first', state: 'delivered' });
  expect(refusal(await pane.answer(reply))).toEqual([409, 'already_answered']);

  const resends = await Promise.all([1, 2].map(() => pane.answer({ ...reply, resend: true })));
  expect(resends.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await typedInto(world, pane)).toBe('yes\n');
});

test('a reply never joins what was half typed at the desk, seen or unseen', async ({ world }) => {
  await world.start();
  const pane = await world.open(
    `printf 'Name: '\n${sh.take}read -rsp 'Password: ' p; echo "$p" >> got; echo\n${sh.drain}`,
  );
  await pane.waiting();
  await world.tmux('send-keys', '-t', pane.id, 'abc');
  await pane.waiting((now) => now.draft === 'abc');
  expect(refusal(await pane.answer({ type: 'text', value: 'yes' }))).toEqual([409, 'draft_in_the_way']);

  await world.tmux('send-keys', '-t', pane.id, 'Enter');
  await pane.waiting((now) => now.secret);
  await world.tmux('send-keys', '-t', pane.id, 'abc');
  expect((await pane.answer({ type: 'text', value: 'yes' })).status).toBe(200);
  expect(await typedInto(world, pane)).toBe('abc\nyes\n');
});

test('a secret answer is stored nowhere, whether it is typed or refused', async ({ world }) => {
  await world.start();
  const pane = await world.open(`read -rsp 'Password: ' p; echo "$p" >> got; echo\n${askText}${sh.drain}`);
  const { prompt_id } = await pane.waiting((now) => now.secret);
  const reply = { type: 'text', value: 'hunter2-typed', prompt_id, reply_id: 'r1' };
  expect((await pane.message({ text: 'hunter2-message' })).status).toBe(409);
  expect((await pane.answer(reply)).status).toBe(200);
  await pane.waiting((now) => !now.secret);
  expect((await pane.answer(reply)).status).toBe(200);
  expect((await pane.answer({ ...reply, value: 'hunter2-conflict' })).status).toBe(409);
  expect((await pane.answer({ ...reply, value: 'hunter2-late', reply_id: 'r2' })).status).toBe(409);
  expect((await pane.answer({ type: 'text', value: 'hunter2-lost', prompt_id: 'long-gone' })).status).toBe(
    409,
  );

  expect(await typedInto(world, pane)).toBe('hunter2-typed\n');
  await world.stop();
  const files = readdirSync(world.home, { recursive: true }).map((name) => join(world.home, name));
  const holding = files.filter((path) => statSync(path).isFile() && readFileSync(path).includes('hunter2'));
  expect(holding).toEqual([]);
});

test('a reply waits while someone types at the desk, and loses to them', async ({ world }) => {
  await world.start();
  // The program takes a key, and draws its effect only when the test says.
  const slow = `stty -echo\n${askDeploy}read -r _; touch pressed\n${sh.await('draw')}echo next\n${sh.drain}`;
  const pane = await world.open(slow, { session: 'work' });
  const desk = await world.open(`TMUX= exec tmux -S '${world.socket}' attach -t work`, { rows: 25 });
  await until('the client', async () => (await world.tmux('list-clients')) !== '');
  const { prompt_id } = await pane.waiting();

  await world.tmux('send-keys', '-t', desk.id, 'no', 'Enter');
  await until('the key to be read', () => readdirSync(world.dir).includes('pressed'));
  const answer = pane.answer({ type: 'confirm', value: true, prompt_id });
  const typing = setInterval(() => world.tmux('send-keys', '-t', desk.id, 'C-u').catch(() => {}), 200);
  expect(refusal(await answer.finally(() => clearInterval(typing)))).toEqual([409, 'desk_busy']);
  world.write('draw', '');
  expect(await typedInto(world, pane)).toBe('');
});

test('keys by hand go to the screen that was seen, and never to a shell', async ({ world }) => {
  await world.start();
  const shell = await world.open('HISTFILE= PS1="$ " exec bash --norc');
  const pane = await world.open(askText + sh.drain);
  const { screen_id } = await pane.waiting();
  expect(
    (await pane.keys({ screen_id, text: 'a;', keys: ['b', 'c', 'BSpace', 'Space', '"', 'Enter'] })).body
      .state,
  ).toBe('confirmed');
  await pane.when('the question to close', (now) => now.status !== 'waiting_input');
  expect((await pane.keys({ screen_id, keys: ['y'] })).status).toBe(409);

  const idle = await shell.when('the prompt', (now) => now.status === 'idle');
  expect(refusal(await shell.keys({ screen_id: idle.screen_id, text: 'id', keys: ['Enter'] }))).toEqual([
    409,
    'not_waiting',
  ]);
  expect(await typedInto(world, pane)).toBe('a;b "\n');
});

test('Ctrl-C stops a program whose screen is scrolling, and not the one after it', async ({ world }) => {
  await world.start();
  const shell = await world.open('HISTFILE= PS1="$ " exec bash --norc');
  const run = async (word) => {
    await shell.when('the prompt', (now) => now.status === 'idle');
    await world.tmux(
      'send-keys',
      '-t',
      shell.id,
      `perl -e '$|=1; print "${word} $_\\n" and select $a,$a,$a,0.01 for 1..9999'`,
      'Enter',
    );
    return shell.when('output', (now) => now.status === 'running' && now.summary.startsWith(word));
  };
  const first = await run('first');
  await shell.when('more output', (now) => now.screen_id !== first.screen_id);
  expect((await shell.keys({ screen_id: first.screen_id, keys: ['C-c'] })).status).toBe(200);
  await run('second');
  expect(refusal(await shell.keys({ screen_id: first.screen_id, keys: ['C-c'] }))).toEqual([
    409,
    'stale_screen',
  ]);
});

test('with answers_only nothing else is typed', async ({ world }) => {
  world.write('state/config.yaml', 'input: answers_only\n');
  await world.start();
  const pane = await world.open(askText + sh.drain);
  const { screen_id } = await pane.waiting();
  expect(refusal(await pane.keys({ screen_id, keys: ['y'] }))).toEqual([403, 'answers_only']);
  expect((await pane.answer({ type: 'text', value: 'fine' })).status).toBe(200);
  expect(await typedInto(world, pane)).toBe('fine\n');
});
