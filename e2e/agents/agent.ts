import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Pane } from '@beckon/shared/protocol/pane';
import { expect } from 'vitest';
import type { FarSide } from '../support/far-side.ts';
import type { PaneHandle } from '../support/pane-handle.ts';
import { test as base } from '../support/test.ts';
import { until, type World } from '../support/world.ts';
import { Model } from './models/model.ts';
import { type AgentName, SETUPS } from './setups.ts';

const SLOW_MS = 60_000;

interface LaunchOptions {
  cols?: number;
  rows?: number;
  /** Added to its command line. */
  flags?: string;
  /** Runs it there, and not in the world's own tmux. */
  far?: FarSide;
}

/** A real agent in a pane, driven through the relay alone. */
export class Agent {
  constructor(
    readonly name: AgentName,
    readonly world: World,
    readonly pane: PaneHandle,
    readonly model: Model,
  ) {}

  when(what: string, test: (pane: Pane) => unknown): Promise<Pane> {
    return this.pane.when(`${this.name} ${what}`, test, SLOW_MS);
  }

  idle(): Promise<Pane> {
    return this.when('to be idle', (pane) => pane.agent === this.name && pane.status === 'idle');
  }

  asks(text: string): Promise<Pane> {
    const shows = ({ context, prompt }: Pane) => `${context}\n${prompt}`.includes(text);
    return this.when(`to ask about ${text}`, (pane) => pane.status === 'waiting_input' && shows(pane));
  }

  async say(text: string, more = {}): Promise<void> {
    const { turn_id } = await this.idle();
    await this.#confirmed(await this.pane.message({ text, turn_id, ...more }));
  }

  async answer({ prompt_id, input_type }: Pane, value: unknown, more = {}): Promise<void> {
    await this.#confirmed(await this.pane.answer({ type: input_type, value, prompt_id, ...more }));
  }

  /** On a busy machine the effect may show only after the response. */
  async #confirmed({ body }: { body: { reply_id?: string } }): Promise<void> {
    expect(body).toMatchObject({ state: expect.stringMatching(/^(confirmed|delivered)$/) });
    const state = async () => (await this.world.api('GET', `/replies/${body.reply_id}`)).body.state;
    await expect.poll(state).toBe('confirmed');
  }

  choose(question: Pane, label: RegExp, more = {}): Promise<void> {
    return this.answer(
      question,
      (question.options ?? []).findIndex((option) => label.test(option)) + 1,
      more,
    );
  }

  /** Presses the keys that the pane offers for bringing more into sight. */
  async reveal(): Promise<void> {
    await until('the keys to be taken', async () => {
      const { screen_id, reveal } = await this.pane.get();
      return (await this.pane.keys({ screen_id, keys: reveal?.keys })).status === 200;
    });
  }

  /** As someone at the desk would. */
  async press(...keys: string[]): Promise<void> {
    await this.world.tmux('send-keys', '-t', this.pane.id, ...keys);
  }

  screen(): Promise<string> {
    return this.world.tmux('capture-pane', '-p', '-t', this.pane.id);
  }

  made(file: string): boolean {
    return existsSync(join(this.model.folder, file));
  }
}

/** `test`, with `launch` to start a real agent against its stand-in model, and the relay if need be. */
export const test = base.extend<{ launch: (name: AgentName, options?: LaunchOptions) => Promise<Agent> }>({
  launch: async ({ world, task }, use) => {
    const agents: Agent[] = [];
    await use(async (name, { cols = 100, rows = 30, flags = '', far } = {}) => {
      const setup = SETUPS[name];
      const model = new Model(setup.api, join(world.dir, 'work'));
      mkdirSync(model.folder, { recursive: true });
      await model.start();
      if (!world.relay) await world.start();
      const pane = await (far ?? world).open(`cd work; exec ${setup.prepare(world, model)} ${flags}`, {
        cols,
        rows,
      });
      const agent = new Agent(name, world, pane, model);
      agents.push(agent);
      const history = () =>
        (far ?? world).tmux('capture-pane', '-p', '-S', '-', '-t', pane.id.replace(/.*:/, ''));
      await until(`${name} to start`, async () => setup.ready.test(await history()), 2 * SLOW_MS);
      return agent;
    });
    for (const agent of agents) {
      if (task.result?.state === 'fail') console.error(await agent.screen().catch(String), agent.model.heard);
      agent.model.stop();
    }
  },
});
