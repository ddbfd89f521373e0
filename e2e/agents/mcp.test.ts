import { execa } from 'execa';
import { expect } from 'vitest';
import { asking } from '../support/asking.ts';
import { test } from './agent.ts';
import { Model } from './models/model.ts';
import { DATABASE, DONE } from './models/scripts.ts';
import { SETUPS } from './setups.ts';

test('Claude Code asks through beckon mcp, across a crash of the relay, and Escape withdraws', async ({
  world,
  launch,
}) => {
  const beckon = { command: process.execPath, args: [world.bin, 'mcp'] };
  const config = world.write('mcp.json', JSON.stringify({ mcpServers: { beckon } }));
  const claude = await launch('claude', {
    flags: `--mcp-config ${config} --allowedTools mcp__beckon__ask_human`,
  });
  await claude.say('do:human');
  const question = await asking(world, DATABASE.question);
  const { prompt_id, ...shown } = await question.get();
  expect(shown).toMatchObject({ source: 'gateway', session: 'work', agent: 'claude-code' });

  await world.stop('SIGKILL');
  await world.start();
  await question.answer({ type: 'choice', value: 'SQLite', prompt_id });
  await expect.poll(() => claude.model.results.join()).toContain('SQLite');

  await claude.say('do:human');
  const second = await asking(world, DATABASE.question);
  await claude.press('Escape');
  await second.when('its withdrawal', ({ status }) => status === 'exited');
});

test('Claude Code asks when it runs unattended', async ({ world }) => {
  const model = new Model(SETUPS.claude.api, world.dir);
  await model.start();
  world.cleanUps.push(() => model.stop());
  await world.start({ tmux: false });
  const claude = SETUPS.claude.prepare(world, model);
  const script = `${claude} mcp add beckon -- ${process.execPath} ${world.bin} mcp
    ${claude} -p --allowedTools mcp__beckon__ask_human -- do:human`;
  const options = { cwd: world.dir, env: world.env, extendEnv: false, input: '', timeout: 120_000 };
  const running = execa('bash', ['-ec', script], options);
  const question = await asking(world, DATABASE.question, 120_000);
  await question.answer({ type: 'choice', value: 'MongoDB' });
  expect((await running).stdout).toContain(DONE);
  expect(model.results.join()).toContain('MongoDB');
});
