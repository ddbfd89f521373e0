import { fileURLToPath } from 'node:url';
import type { ConductorEntry, ConductorStatus } from '@beckon/shared/protocol/conductor';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Workbench } from './tasks.ts';
import { until, type World } from './world.ts';

const AGENT = [process.execPath, fileURLToPath(new URL('../fixtures/conductor-agent.mjs', import.meta.url))];

/** The conductor, as the relay's routes show it. */
export class ConductorHandle {
  constructor(readonly world: World) {}

  async status(): Promise<ConductorStatus> {
    return (await this.world.api('GET', '/conductor/status')).body;
  }

  when(state: ConductorStatus['state'], test = (_: ConductorStatus): unknown => true, timeoutMs?: number) {
    const probe = async () => {
      const status = await this.status();
      if (status.state !== state || !test(status)) throw new Error(`last seen: ${JSON.stringify(status)}`);
      return status;
    };
    return until(`the conductor to be ${state}`, probe, timeoutMs);
  }

  post(action: string, body: object = {}) {
    return this.world.api('POST', `/conductor/${action}`, body);
  }

  /** Oldest first. */
  async log(kind = ''): Promise<ConductorEntry[]> {
    return (await this.world.api('GET', `/conductor/log?kind=${kind}&limit=500`)).body.reverse();
  }

  entry(what: string, test: (entry: ConductorEntry) => unknown, timeoutMs?: number): Promise<ConductorEntry> {
    const probe = async () => {
      const log = await this.log();
      return log.find(test) ?? Promise.reject(new Error(`last seen: ${JSON.stringify(log)}`));
    };
    return until(what, probe, timeoutMs);
  }

  /** Sends a message, and waits for its reply. */
  async ask(text: string, more: object = {}, timeoutMs?: number): Promise<ConductorEntry> {
    const { status, body } = await this.post('message', { text, ...more });
    if (status !== 200) throw new Error(`The message gave ${status}: ${JSON.stringify(body)}`);
    return this.entry('its reply', ({ id, reply }) => id === body.id && reply, timeoutMs);
  }
}

/** Projects, and a scripted agent in the place of Claude Code. The test plays its model. Make it before the relay starts. */
export class ScriptedConductor<Name extends string = 'web'> extends ConductorHandle {
  readonly bench: Workbench<Name>;
  #tools: { pid: number; client: Promise<Client> } | undefined;

  /** `settings` is the section `conductor` of config.yaml. */
  constructor(world: World, settings: object = {}, projects?: Record<Name, object>, config: object = {}) {
    super(world);
    this.bench = new Workbench(world, projects, config);
    const written = JSON.parse(world.read('state/config.yaml'));
    written.agents.claude = { program: AGENT, args: ['--dangerously-skip-permissions'] };
    world.write('state/config.yaml', JSON.stringify(written));
    this.configure({ heartbeat_minutes: 0, ...settings });
  }

  configure(settings: object): void {
    const written = JSON.parse(this.world.read('state/config.yaml'));
    const conductor = { ...written.conductor, ...settings };
    this.world.write('state/config.yaml', JSON.stringify({ ...written, conductor }));
  }

  /** Starts the relay and the conductor. */
  async begin(): Promise<this> {
    await this.world.start();
    await this.post('start');
    await this.when('idle');
    return this;
  }

  launches() {
    return this.#heard().filter(({ flags }) => flags);
  }

  prompts(): string[] {
    return this.#heard().flatMap(({ prompt }) => prompt ?? []);
  }

  get token(): string {
    return this.launches().at(-1).mcp.mcpServers.beckon.env.BECKON_CONDUCTOR_TOKEN;
  }

  /** Calls a tool through the server that the agent was handed. A refusal comes as `{ error }`. */
  async use(name: string, input: object = {}) {
    const { pid, mcp } = this.launches().at(-1);
    if (this.#tools?.pid !== pid) this.#tools = { pid, client: this.#connect(mcp.mcpServers.beckon) };
    const { isError, content } = await (await this.#tools.client).callTool({ name, arguments: input });
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  }

  /** Reads a pane's question, and answers it. */
  async answer(pane: string, value: unknown, more: object = {}) {
    const { question } = await this.use('read_pane', { pane });
    return this.use('answer', { pane, prompt_id: question.prompt_id, value, why: 'It is safe.', ...more });
  }

  async #connect({ command, args, env }): Promise<Client> {
    const client = new Client({ name: 'conductor', version: '1' });
    this.world.cleanUps.push(() => client.close());
    await client.connect(new StdioClientTransport({ command, args, env }));
    return client;
  }

  #heard() {
    const lines = this.world.read('conductor.log').split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  }
}
