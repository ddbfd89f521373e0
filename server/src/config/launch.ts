import * as z from 'zod';
import { byName, section, unquotedValue } from './fields.ts';
import type { Config } from './schema.ts';

const KNOWN_AGENTS = ['claude', 'codex', 'gemini', 'opencode'];

const word = z.string({ error: 'expected a word. Put one with braces in quotes, as "{prompt}"' });
const words = z.array(word, { error: 'expected a list of words, such as [my-agent, --flag]' });
const command = words.refine(([program]) => Boolean(program), 'expected a program as its first word');
const variables = z.record(z.string().regex(/^[a-z_]\w*$/i), z.string({ error: 'expected some text' }), {
  error: 'expected variables in the form "NAME: value"',
});

function commandWith(placeholder: RegExp, name: string) {
  return command.refine((all) => all.some((one) => placeholder.test(one)), `expected "${name}" in it`);
}

const agentSchema = section({
  command: commandWith(/\{prompt(_file)?\}/, '{prompt}').optional(),
  resume: commandWith(/\{session\}/, '{session}').optional(),
  fork: commandWith(/\{session\}/, '{session}').optional(),
  skip_permissions: words.optional(),
  program: command.optional(),
  args: words.optional(),
  env: variables.optional(),
});

export const agentsSchema = byName(agentSchema).superRefine((agents, context) => {
  for (const [name, { command, program, args, ...rest }] of Object.entries(agents)) {
    const fault = (message: string): void => context.addIssue({ code: 'custom', path: [name], message });
    if (command && (program ?? args)) fault('give either command, or program and args');
    if (command) continue;
    if (!KNOWN_AGENTS.includes(name)) fault('expected a command, such as [my-agent, "{prompt}"]');
    else if (rest.resume ?? rest.fork ?? rest.skip_permissions) fault('expected a command beside these');
  }
});

export const mcpServerSchema = section({
  command: command.optional(),
  env: variables.optional(),
  url: unquotedValue('an http or https address', (url) =>
    /^https?:\/\//.test(url) ? url : undefined,
  ).optional(),
}).refine((server) => (server.command === undefined) !== (server.url === undefined), {
  error: 'give either command or url',
});

export type AgentSettings = NonNullable<Config['agents']>[string];
export type McpServer = NonNullable<Config['mcp_servers']>[string];

export interface LaunchSettings {
  readonly agents: Readonly<Record<string, AgentSettings>>;
  readonly mcpServers: Readonly<Record<string, McpServer>>;
  readonly defaultAgent: string | undefined;
  /** The tmux server that agents are launched on. By default the first that is watched. */
  readonly source: string | undefined;
  readonly maxAgents: number;
  readonly testMs: number;
}

export function launchSettings({ agents = {}, mcp_servers = {}, tasks = {} }: Config): LaunchSettings {
  return {
    agents,
    mcpServers: mcp_servers,
    defaultAgent: tasks.agent,
    source: tasks.source,
    maxAgents: tasks.max_agents ?? 4,
    testMs: (tasks.test_minutes ?? 30) * 60_000,
  };
}
