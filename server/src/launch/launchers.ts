import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import type { AgentChoices } from '@beckon/shared/protocol/agents';
import { expandPath } from '../config/home.ts';
import type { AgentSettings, LaunchSettings } from '../config/launch.ts';
import type { Machine } from '../machines/machine.ts';
import { RelayError } from '../relay-error.ts';
import { isRunnable } from '../run/runnable.ts';
import { BUILT_IN, type McpHandover, type McpServers, type Recipe } from './built-in.ts';
import type { ProxiedLaunch, ProxyHandover } from './model-proxy.ts';
import type { Site } from './site.ts';

const HELP_TIMEOUT_MS = 20_000;
/** First in a prompt, these would be read as a flag, a shell command, a note or an agent's own command. */
const SPECIAL_START = /^\s*[-!#/@]/;

export type Way = 'start' | 'resume' | 'fork';

export interface LaunchWish {
  readonly agent: string;
  readonly cwd: string;
  readonly way: Way;
  /** The session that is resumed or forked. */
  readonly session?: string;
  readonly prompt?: string;
  readonly skipPermissions?: boolean;
  readonly mcps?: readonly string[];
  /** For a built-in agent: flags in place of those in the user's settings. */
  readonly args?: readonly string[];
}

export interface AgentCommand {
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Variables that it must not inherit from the tmux server. */
  readonly unset?: readonly string[];
  /** By path: what must be written before it runs. */
  readonly files: Readonly<Record<string, string>>;
  /** Where the agent lets it be known in advance. */
  readonly sessionId?: string;
}

type LaunchSite = Pick<Site, 'machine' | 'askHuman' | 'relayUrl'>;
type HandOverProxy = (launch: ProxiedLaunch) => Promise<ProxyHandover> | undefined;

/** The agents that can be launched, and their command lines. */
export class Launchers {
  readonly #settings: LaunchSettings;
  readonly #here: LaunchSite;
  readonly #proxy: HandOverProxy | undefined;

  constructor(settings: LaunchSettings, here: LaunchSite, proxy?: HandOverProxy) {
    this.#settings = settings;
    this.#here = here;
    this.#proxy = proxy;
  }

  get #names(): string[] {
    return [...new Set([...Object.keys(BUILT_IN), ...Object.keys(this.#settings.agents)])];
  }

  get usual(): string {
    const { defaultAgent } = this.#settings;
    if (defaultAgent) return this.#find(defaultAgent) ?? defaultAgent;
    return this.#names.find((name) => this.#isInstalled(name)) ?? 'claude';
  }

  choices(): AgentChoices {
    const { usual } = this;
    const agents = this.#names.map((name) => ({
      name,
      installed: this.#isInstalled(name),
      is_default: name === usual,
      can_resume: this.can(name, 'resume'),
      can_fork: this.can(name, 'fork'),
    }));
    return { agents, mcps: Object.keys(this.#serversAt(this.#here)), max_agents: this.#settings.maxAgents };
  }

  can(name: string, way: 'resume' | 'fork'): boolean {
    const own = this.#own(name);
    return (own.command ? own : recipeOf(name))?.[way] !== undefined;
  }

  /** Its command line is the user's. */
  isOwn(name: string): boolean {
    return this.#own(name).command !== undefined;
  }

  resumesSilently(name: string): boolean {
    return !this.isOwn(name) && recipeOf(name)?.resumesSilently === true;
  }

  /** Refuses a server that the agent would be without. */
  checkMcps(name: string, mcps: readonly string[], project = homedir()): void {
    const file = this.isOwn(name) ? undefined : recipeOf(name)?.mcpSettings;
    if (!file) return;
    const paths = [homedir(), project].map((folder) => join(folder, file)).filter(existsSync);
    const settings = paths.map((path) => readFileSync(path, 'utf8')).join();
    const missing = Object.keys(this.#serversNamed(mcps)).find((server) => !settings.includes(`"${server}"`));
    if (!missing) return;
    throw new RelayError(
      'invalid',
      `mcps: ${name} cannot be handed a server. Add "${missing}" to ~/${file}.`,
    );
  }

  /** Gives the name, or the usual agent's. */
  choose(name: string = this.usual): string {
    const found = this.#find(name);
    if (found) return found;
    const known = `Choose one of ${this.#names.join(', ')}, or add it under "agents" in config.yaml.`;
    throw new RelayError('invalid', `agent: there is no ${JSON.stringify(name)}. ${known}`);
  }

  /** `folder` is the launch's own, for the files that the command reads. Its name is the launch's id. */
  async commandFor(wish: LaunchWish, folder: string, site = this.#here): Promise<AgentCommand> {
    const name = this.choose(wish.agent);
    const own = this.#own(name);
    const { machine, relayUrl } = site;
    await this.#requireInstalled(name, wish.cwd, machine);
    if (wish.way !== 'start' && !this.can(name, wish.way))
      throw new RelayError('cannot_launch', `${name} has no way to ${wish.way} a session.`);

    const prompt = asPlainPrompt(wish.prompt ?? '');
    const servers = this.#serversNamed(wish.mcps ?? [], site);
    const recipe = own.command ? undefined : recipeOf(name);
    const mcp = handOver(recipe, servers);
    const resumed = wish.way === 'resume' ? wish.session : undefined;
    const proxy = await this.#proxy?.({
      id: basename(folder),
      agent: name,
      resumed,
      env: own.env ?? {},
      relayUrl,
    });
    const values: Record<string, string> = {
      prompt,
      prompt_file: join(folder, 'prompt.md'),
      mcp_file: join(folder, 'mcp.json'),
      session: wish.session ?? '',
      new_session: randomUUID(),
      cwd: wish.cwd,
    };
    // In one pass, so that a placeholder within a message stays as it was written.
    const fill = (word: string): string =>
      word.replace(/\{(\w+)\}/g, (whole, key: string) =>
        Object.hasOwn(values, key) ? `${values[key]}` : whole,
      );

    const [first = '', ...rest] = recipe
      ? await this.#knownWords(recipe, own, wish, [...(mcp.words ?? []), ...(proxy?.words ?? [])], machine)
      : ownWords(own, wish);
    const isNamed = rest.some((word) => word.includes('{new_session}'));
    const mcpEnv = Object.entries(mcp.env ?? {}).map(([key, value]) => [key, fill(value)]);
    return {
      argv: [expandHome(first, machine), ...rest.map(fill)],
      env: { ...Object.fromEntries(mcpEnv), ...own.env, ...proxy?.env },
      unset: proxy?.unset,
      files: { [fill('{prompt_file}')]: prompt, [fill('{mcp_file}')]: JSON.stringify(mcp.file ?? {}) },
      sessionId: isNamed ? values.new_session : resumed,
    };
  }

  async #knownWords(
    recipe: Recipe,
    own: AgentSettings,
    wish: LaunchWish,
    handedOver: readonly string[],
    machine: Machine,
  ): Promise<string[]> {
    const program = own.program ?? [wish.agent];
    return [
      ...program,
      ...(recipe[wish.way] ?? []),
      ...(await offered(program, recipe.wanted ?? [], machine)),
      ...(wish.args ?? own.args ?? []),
      ...(wish.skipPermissions ? recipe.skipPermissions : []),
      ...handedOver,
      ...(wish.prompt ? recipe.prompt : []),
    ];
  }

  /** Any other name is taken for a server in the agent's own settings. */
  #serversNamed(names: readonly string[], site = this.#here): McpServers {
    return Object.fromEntries(Object.entries(this.#serversAt(site)).filter(([name]) => names.includes(name)));
  }

  #serversAt({ askHuman }: LaunchSite): McpServers {
    return { beckon: askHuman, ...this.#settings.mcpServers };
  }

  #find(written: string): string | undefined {
    const isIt = (name: string): boolean => name.toLowerCase() === written.toLowerCase();
    return this.#names.includes(written) ? written : this.#names.find(isIt);
  }

  #own(name: string): AgentSettings {
    const { agents } = this.#settings;
    return (Object.hasOwn(agents, name) && agents[name]) || {};
  }

  #programOf(name: string, machine = this.#here.machine): string {
    const { command, program } = this.#own(name);
    return expandHome((command ?? program)?.[0] ?? name, machine);
  }

  async #requireInstalled(name: string, cwd: string, machine: Machine): Promise<void> {
    const program = this.#programOf(name, machine);
    if (machine.workspace === undefined) {
      if (this.#isInstalled(name, cwd)) return;
      const advice = `Install it, or give its path under "agents" in config.yaml.`;
      throw new RelayError('cannot_launch', `${program} is not on the relay's PATH. ${advice}`);
    }
    const search = ['sh', '-c', 'cd "$0" && found=$(command -v "$1") && [ -x "$found" ]', cwd, program];
    if ((await machine.run(search, { env: { PATH: this.#own(name).env?.PATH } })).exitCode === 0) return;
    const advice = "Add it to the Dockerfile of the workspace's template, or install it inside.";
    throw new RelayError('cannot_launch', `The workspace ${machine.workspace} has no ${program}. ${advice}`);
  }

  #isInstalled(name: string, cwd?: string): boolean {
    const program = this.#programOf(name);
    // A relative path is one within the project, which only a launch can look at.
    if (program.includes('/'))
      return (!cwd && !program.startsWith('/')) || isRunnable(expandPath(program, cwd));
    const path = this.#own(name).env?.PATH ?? this.#here.machine.env.PATH ?? '';
    return path.split(delimiter).some((folder) => isRunnable(join(folder, program)));
  }
}

export function asPlainPrompt(text: string): string {
  return SPECIAL_START.test(text) ? `Task: ${text}` : text;
}

function recipeOf(name: string): Recipe | undefined {
  return Object.hasOwn(BUILT_IN, name) ? BUILT_IN[name] : undefined;
}

function handOver(recipe: Recipe | undefined, servers: McpServers): McpHandover {
  if (!recipe) return { file: BUILT_IN.claude?.mcp?.(servers).file };
  return (Object.keys(servers).length > 0 && recipe.mcp?.(servers)) || {};
}

/** The flags for skipping permissions go where `{flags}` stands, or else last. */
function ownWords(own: AgentSettings, { way, skipPermissions }: LaunchWish): string[] {
  const words = (way === 'start' ? own.command : own[way]) ?? [];
  const flags = skipPermissions ? (own.skip_permissions ?? []) : [];
  if (!words.includes('{flags}')) return [...words, ...flags];
  return words.flatMap((word) => (word === '{flags}' ? flags : [word]));
}

async function offered(
  [program = '', ...args]: readonly string[],
  flags: readonly string[],
  machine: Machine,
): Promise<string[]> {
  if (flags.length === 0) return [];
  const argv = [expandHome(program, machine), ...args, '--help'];
  const help = await machine.run(argv, { timeoutMs: HELP_TIMEOUT_MS }).catch(() => undefined);
  return flags.filter((flag) => help?.stdout.includes(flag));
}

function expandHome(program: string, { home }: Machine): string {
  return program.startsWith('~/') ? join(home, program.slice(1)) : program;
}
