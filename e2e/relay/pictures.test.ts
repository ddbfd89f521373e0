import { existsSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect } from 'vitest';
import { png } from '../fixtures/picture.ts';
import { openAgent } from '../fixtures/scripted-agent.ts';
import { test } from '../support/test.ts';

const data = png().toString('base64');

test('a picture is saved out of the sight of git, and a repeat is typed once', async ({ world }) => {
  await world.start();
  const git = async (...args) => (await execa('git', args, { cwd: world.dir, env: world.env })).stdout;
  await git('init');
  const { pane, acts } = await openAgent(world);
  const send = async () => {
    const { path } = (await world.api('POST', `${pane.path}/pictures`, { data })).body;
    expect((await pane.message({ text: `Look\n${path}`, reply_id: 'once' })).body.state).toBe('confirmed');
    return path;
  };
  const path = await send();
  expect(await send()).toBe(path);
  expect(readFileSync(path)).toEqual(png());
  expect(acts()).toEqual([{ message: `Look ${path}` }]);
  expect(await git('status', '--porcelain', '--untracked-files=all')).not.toContain('pictures');
});

test('no picture is saved for a reader, a shell or a relay that takes only answers', async ({ world }) => {
  await world.start();
  const { pane } = await openAgent(world);
  const shell = await world.open('exec sleep 900');
  await shell.listed();
  const refusal = async (to, body, headers = undefined) =>
    (await world.api('POST', `${to.path}/pictures`, body, headers)).body.error.code;
  expect(await refusal(pane, { data }, (await world.pair({ scope: 'read' })).headers)).toBe('read_only');
  expect(await refusal(shell, { data })).toBe('no_composer');
  expect(await refusal(pane, { data, name: '../x.png' })).toBe('invalid');
  expect(await refusal(pane, { data: 'A'.repeat(1_040_000) })).toBe('too_large');
  world.write('state/config.yaml', 'input: answers_only');
  await world.stop();
  await world.start();
  expect(await refusal(pane, { data })).toBe('answers_only');
  expect(existsSync(`${world.dir}/.beckon-pictures`)).toBe(false);
});
