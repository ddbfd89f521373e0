import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { newestSession, Tab } from '../support/terminal.ts';
import { test } from '../support/test.ts';
import { Agent } from './agent.ts';
import { Model } from './models/model.ts';
import { AGENT_NAMES, SETUPS } from './setups.ts';

/** Starts the agent as a user does: by its name, in a shell whose start file has the shims' line. */
async function typeInTab(world, name) {
  const model = new Model(SETUPS[name].api, join(world.dir, 'work'));
  mkdirSync(model.folder);
  await model.start();
  world.cleanUps.push(() => model.stop());
  await world.start();
  await world.beckon(['shim', 'install', '--yes', name]);
  const tab = new Tab(world, ['bash', '-i'], { cwd: model.folder });
  tab.type(`${SETUPS[name].prepare(world, model)}\r`);
  const agent = new Agent(name, world, await newestSession(world), model);
  await tab.shows(SETUPS[name].ready, 120_000);
  return { tab, agent };
}

test.for(AGENT_NAMES)(
  '%s is refused and approved through its shim, over a crash',
  async (name, { world }) => {
    const { agent } = await typeInTab(world, name);
    await agent.say('Create the marker file\nplease do:bash');
    await agent.choose(await agent.asks('marker.txt'), /^(No|Reject)/);
    await agent.say('Try again do:bash');
    await agent.asks('marker.txt');
    expect(agent.made('marker.txt')).toBe(false);

    await world.stop('SIGKILL');
    await world.start();
    await agent.choose(await agent.asks('marker.txt'), /^(Yes|Allow once)/);
    await expect.poll(() => agent.made('marker.txt')).toBe(true);
    await agent.when('to finish', (pane) => pane.detail === 'complete');
  },
);

test('claude has its hooks and conversation there, is suspended and resumed, and exits', async ({
  world,
}) => {
  await world.beckon(['hooks', 'install', '--yes', 'claude']);
  const { tab, agent } = await typeInTab(world, 'claude');
  await agent.say('Good morning');
  await agent.when('to report its session', (pane) => pane.session_id && pane.detail === 'complete');
  const conversation = async () =>
    JSON.stringify((await world.api('GET', `${agent.pane.path}/conversation`)).body);
  await expect.poll(conversation).toContain('Good morning');

  tab.type('\x1a');
  await agent.when('to be detached', ({ status }) => status === 'detached');
  await tab.shows('Stopped');
  tab.type('fg\r');
  await agent.when('to be back', ({ composer }) => composer);
  await agent.say('do:bash');
  await agent.choose(await agent.asks('marker.txt'), /^Yes/);
  await expect.poll(() => agent.made('marker.txt')).toBe(true);

  await agent.pane.message({ text: '/exit', turn_id: (await agent.idle()).turn_id });
  expect(await agent.when('to exit', ({ status }) => status === 'exited')).toMatchObject({ exit_code: 0 });
});
