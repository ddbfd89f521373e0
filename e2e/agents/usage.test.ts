import { expect } from 'vitest';
import { usageOf } from '../fixtures/spending.ts';
import { type Agent, test } from './agent.ts';
import { AGENT_NAMES } from './setups.ts';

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

test.for(AGENT_NAMES)(
  'the tokens of %s are those that its model reported, across forks and resumes',
  async (name, { launch, world }) => {
    const agents: Agent[] = [];
    for (const [index, flags] of ['', ...AGAIN[name]].entries()) {
      const agent = await launch(name, { flags });
      agents.push(agent);
      await agent.say(`Leave the marker, for time number ${index} do:bash`);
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
