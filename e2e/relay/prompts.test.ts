import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { typedInto } from '../fixtures/typed.ts';
import { test } from '../support/test.ts';
import { sh } from '../support/world.ts';

const keep = `printf '%s\\n' "$REPLY" >> got; echo\n`;

/** Waits for the question with these words, checks its card, and answers it. */
async function answer(pane, words, card, value) {
  const asked = await pane.waiting((now) => now.prompt.includes(words));
  expect(asked).toMatchObject(card);
  const { body } = await pane.answer({ type: asked.input_type, value, prompt_id: asked.prompt_id });
  expect(body).toMatchObject({ state: 'confirmed' });
  return asked;
}

test("bash's read and select get each answer and no key more", async ({ world }) => {
  await world.start();
  const asks = [
    `read -rp 'Branch name: '`,
    `read -rsp 'Unlock: '`,
    `read -rn1 -p 'Restart? [Y/n] '`,
    `read -rep 'Tag: '`,
    `read -rp 'Press Enter to continue...'`,
    `PS3='Region? '; select REPLY in north 'south east'; do break; done`,
  ];
  const pane = await world.open(asks.map((ask) => `${ask}; ${keep}`).join('') + sh.drain);
  await answer(pane, 'Branch name:', { input_type: 'text', secret: false }, 'fix/é $HOME');
  await answer(pane, 'Unlock:', { input_type: 'text', secret: true }, 'hunter2');
  await answer(pane, 'Restart?', { input_type: 'confirm' }, false);
  await answer(pane, 'Tag:', { input_type: 'text' }, 'v1');
  await answer(pane, 'Press Enter', { input_type: 'confirm' }, true);
  await answer(pane, 'Region?', { options: ['north', 'south east'] }, 'south east');
  expect(await typedInto(world, pane)).toBe('fix/é $HOME\nhunter2\nn\nv1\n\nsouth east\n');
});

test('rm -i removes the file that was approved, and keeps the other', async ({ world }) => {
  await world.start();
  const files = ['a.log', 'b.log'];
  for (const file of files) world.write(file, 'text');
  const pane = await world.open(`rm -i a.log b.log\n${sh.drain}`);
  const first = await answer(pane, 'a.log', { input_type: 'confirm' }, true);
  await pane.waiting((now) => now.prompt.includes('b.log'));
  expect((await pane.answer({ type: 'confirm', value: true, prompt_id: first.prompt_id })).status).toBe(409);
  await answer(pane, 'b.log', { input_type: 'confirm' }, false);
  expect(await typedInto(world, pane)).toBe('');
  expect(files.filter((file) => existsSync(join(world.dir, file)))).toEqual(['b.log']);
});

test('git add -p shows each hunk, and stages the one that was chosen', async ({ world }) => {
  await world.start();
  const pane = await world.open(`git init -q repo; cd repo
    seq 20 > list; git add list
    { echo first; seq 20; echo last; } > list
    git add -p; git show :list > ../staged; cd ..
    ${sh.drain}`);
  const hunk = (line) => ({ input_type: 'choice', context: expect.stringContaining(line), partial: false });
  await answer(pane, '(1/2)', hunk('+first'), 'n');
  const second = await answer(pane, '(2/2)', hunk('+last'), 'y');
  expect(second.context).not.toContain('+first');
  await expect.poll(() => world.read('staged')).toMatch(/^1\n[\d\n]+last\n$/);
});

test("node's readline, which keeps the terminal raw, gets its Enter", async ({ world }) => {
  await world.start();
  world.write(
    'ask.mjs',
    `import { writeFileSync } from 'node:fs';
    import { createInterface } from 'node:readline/promises';
    const lines = createInterface({ input: process.stdin, output: process.stdout });
    const answers = [await lines.question('Package name: '), await lines.question('Publish? [y/N] ')];
    writeFileSync('got', answers.join());
    lines.close();`,
  );
  const pane = await world.open(`'${process.execPath}' ask.mjs\n${sh.drain}`);
  await answer(pane, 'Package name:', { input_type: 'text' }, 'shop');
  await answer(pane, 'Publish?', { input_type: 'confirm' }, true);
  expect(await typedInto(world, pane)).toBe('shop,y');
});

test('a program that acts on one unechoed key gets no Enter for its next question', async ({ world }) => {
  await world.start();
  const pane = await world.open(`read -rsn1 -p 'Build? [y/N] '; ${keep}printf 'Erase? [Y/n] '\n${sh.drain}`);
  await answer(pane, 'Build?', { input_type: 'confirm' }, true);
  await pane.waiting((now) => now.prompt.includes('Erase?'));
  expect(await typedInto(world, pane)).toBe('y\n');
});

test('a coloured marker that arrives in pieces is answered whole', async ({ world }) => {
  await world.start();
  const pane = await world.open(String.raw`printf '\033[1m[INPUT_REQUIRED]\033[0m\r\nTYPE: choice\r\nOPTI'
    ${sh.await('more')}
    perl -e '$| = 1; print "ONS:\r\n1. Red\r\n2. Blue\r\nYour choice: "; print STDERR scalar <STDIN>' 2> got
    ${sh.drain}`);
  await pane.when('the first piece', (now) => now.summary === 'OPTI' && now.status === 'running');
  world.write('more', '');
  await answer(pane, 'Choose an option', { options: ['Red', 'Blue'] }, 'Blue');
  expect(await typedInto(world, pane)).toBe('2\n');
});

test('a shell that shows a question, or searches its history, is not asking', async ({ world }) => {
  await world.start();
  world.write('notes', '[INPUT_REQUIRED]\nTYPE: confirm\nMESSAGE: Deploy?\n');
  const pane = await world.open('cat notes; exec bash --norc');
  await pane.when('the prompt', (now) => now.status === 'idle');
  await world.tmux('send-keys', '-t', pane.id, 'C-r');
  await pane.when('the search', (now) => now.status === 'idle' && now.summary.includes('i-search'));
  expect((await pane.answer({ type: 'confirm', value: true })).body.error.code).toBe('not_waiting');
});
