import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { usageOf } from '../fixtures/spending.ts';
import { until } from '../support/until.ts';
import { Agent, test } from './agent.ts';
import { anthropicApiWith, call, say } from './models/anthropic.ts';
import { Model } from './models/model.ts';
import { AGENT_NAMES, SETUPS } from './setups.ts';

/** A fork where the agent has one, and then a resume. OpenCode shows an error over a fork that it resumes. */
const AGAIN = {
  claude: ['--continue --fork-session', '--continue'],
  codex: ['fork --last', 'resume --last'],
  gemini: ['--resume latest'],
  opencode: ['--continue --fork'],
};

const spentBy = (agent: Agent) => agent.model.tally.calls.filter(({ isErrand }) => !isErrand);
const sum = (calls, ...kinds) =>
  calls.reduce((total, call) => kinds.reduce((more, kind) => more + call[kind], total), 0);

/** An agent that is still drawing its start refuses a message. */
async function tell(agent: Agent, text: string) {
  await agent.idle();
  await until(
    'the message to be taken',
    async () => (await agent.pane.message({ text })).status === 200,
    60_000,
  );
}

test.for(AGENT_NAMES)(
  'the tokens of %s are those that its model reported, across forks and resumes',
  async (name, { launch, world }) => {
    const agents: Agent[] = [];
    for (const [index, flags] of ['', ...AGAIN[name]].entries()) {
      const agent = await launch(name, { flags });
      agents.push(agent);
      await tell(agent, `Leave the marker, for time number ${index} do:bash`);
      await agent.choose(await agent.asks('marker'), /^(Yes|Allow once)/);
      await agent.when('to finish', ({ detail }) => detail === 'complete' && spentBy(agent).length > 1);
      const own = () => sum(spentBy(agent), 'input', 'cacheRead', 'cacheWrite', 'output');
      await agent.when('to show its own tokens', ({ usage }) => usage?.tokens === own());
      await world.tmux('kill-pane', '-t', agent.pane.id);
    }
    await world.stop();
    await world.start();

    const calls = agents.flatMap(spentBy);
    const { total, by_agent, by_model, by_project } = await usageOf(world);
    expect(total).toMatchObject({
      calls: calls.length,
      input: sum(calls, 'input'),
      cache_read: sum(calls, 'cacheRead'),
      cache_write: sum(calls, 'cacheWrite'),
      output: sum(calls, 'output'),
    });
    expect([by_agent, by_model, by_project]).toMatchObject([
      [{ name }],
      [{ name: calls[0].model }],
      [{ name: agents[0].model.folder }],
    ]);
  },
);

test("a subagent of Claude Code counts for its parent's pane", async ({ world }) => {
  const errand = { description: 'Count the files', subagent_type: 'general-purpose', prompt: 'Count them' };
  const mind = (prompt, results) =>
    prompt.includes('Delegate') && results.length === 0 ? call('Agent', errand) : say('There are none.');
  const model = new Model(anthropicApiWith(mind), join(world.dir, 'work'));
  mkdirSync(model.folder);
  await model.start();
  world.cleanUps.push(() => model.stop());
  await world.start();
  const pane = await world.open(`cd work; exec ${SETUPS.claude.prepare(world, model)}`, {
    cols: 100,
    rows: 30,
  });
  const agent = new Agent('claude', world, pane, model);
  await tell(agent, 'Delegate the counting');
  await until('the subagent', () => model.messages.includes(errand.prompt), 60_000);
  const all = () => sum(spentBy(agent), 'input', 'cacheRead', 'cacheWrite', 'output');
  await agent.when(
    'to show all the tokens',
    ({ status, usage }) => status === 'idle' && spentBy(agent).length > 2 && usage?.tokens === all(),
  );
});
