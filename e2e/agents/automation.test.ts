import { expect } from 'vitest';
import { test } from './agent.ts';
import { COMMAND } from './models/scripts.ts';
import { AGENT_NAMES } from './setups.ts';

test.for(AGENT_NAMES)(
  '%s: a rule approves its command, and no look-alike',
  async (name, { launch, world }) => {
    const agent = await launch(name);
    const draft = async () => (await world.api('GET', `${agent.pane.path}/automation/draft`)).body;
    await agent.say('do:bash');
    await agent.asks('marker.txt');
    const { answers, ...question } = await draft();
    expect(question).toMatchObject({ agent: name, folder: agent.model.folder, subject: COMMAND });
    await world.api('POST', '/automation/rules', {
      ...question,
      answer: answers[0],
      mode: 'answer',
      countdown_s: 3,
    });
    await world.api('PATCH', '/automation', { enabled: true });
    await expect.poll(() => agent.made('marker.txt')).toBe(true);

    for (const lookAlike of ['do:blanks', 'do:spaces']) {
      await agent.say(lookAlike);
      const asked = await agent.when('to ask', ({ status }) => status === 'waiting_input');
      expect(asked.partial || asked.context?.includes('hidden.txt'), lookAlike).toBe(true);
      expect((await draft()).subject).not.toBe(COMMAND);
      await agent.press('Escape');
    }
    expect(agent.made('hidden.txt')).toBe(false);
  },
);
