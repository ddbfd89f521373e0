import type { AgentCommand } from '@beckon/shared/protocol/commands';

export interface Command {
  /** With its sign. */
  readonly text: string;
  readonly description: string;
  readonly hint?: string;
  /** Whose it is, in a word. */
  readonly owner: string;
}

const OWN = {
  new: { description: 'Open the form for a new task', hint: '[message]' },
  fork: { description: 'Fork this task, with its conversation and files', hint: '[message]' },
  sessions: { description: 'Start an agent, or resume one' },
  conductor: { description: 'Write to the conductor, or open its view', hint: '[message]' },
  status: { description: 'Say what is going on' },
  diff: { description: 'Show the changes' },
  approve: { description: 'Open the review, to approve it' },
  reject: { description: 'Open the review, to send it back', hint: '[note]' },
} as const;

export type OwnName = keyof typeof OWN;

const COMPACT = 'Shorten the conversation to a summary';
const CLEAR = 'Start an empty conversation';
const INIT = 'Write a guide to this project for the agent';
const MODEL = 'Choose the model';
const MCP = 'List the MCP servers';

/** The most useful of each agent's own. Any other passes through as well. */
const BUILT_IN = new Map(
  Object.entries<Record<string, string>>({
    claude: {
      compact: COMPACT,
      clear: CLEAR,
      cost: 'Show what has been used',
      context: 'Show what fills the context',
      model: MODEL,
      permissions: 'Change what is allowed without asking',
      memory: 'Edit the memory files',
      mcp: MCP,
      init: INIT,
      doctor: 'Check the installation',
      login: 'Sign in',
    },
    codex: {
      compact: COMPACT,
      clear: CLEAR,
      status: 'Show its settings and what has been used',
      model: MODEL,
      permissions: 'Change what is allowed without asking',
      plan: 'Switch to planning',
      review: 'Have the changes reviewed',
      mcp: MCP,
      init: INIT,
    },
    gemini: {
      compress: COMPACT,
      clear: CLEAR,
      stats: 'Show what has been used',
      model: MODEL,
      permissions: 'Change which folders are trusted',
      memory: 'Show or reload the memory files',
      mcp: MCP,
      init: INIT,
      auth: 'Sign in',
    },
    opencode: {
      compact: COMPACT,
      clear: CLEAR,
      undo: 'Take back the last message and its changes',
      redo: 'Bring back what was undone',
      models: MODEL,
      mcps: MCP,
      init: INIT,
      connect: 'Sign in to a provider',
    },
  }),
);

function isOwn(name: string): name is OwnName {
  return Object.hasOwn(OWN, name);
}

/** All that the palette offers. An agent's that has a name of Beckon's is reached with a second slash. */
export function commandsFor(agent: string | null, custom: readonly AgentCommand[]): Command[] {
  const own = Object.entries(OWN).map(([name, about]) => ({ text: `/${name}`, owner: 'Beckon', ...about }));
  const builtIn = Object.entries(BUILT_IN.get(agent ?? '') ?? {})
    .filter(([name]) => !custom.some(({ text }) => text === `/${name}`))
    .map(([name, description]) => ({ text: `/${name}`, description, owner: agent ?? '' }));
  const added = custom.map(({ text, description, hint, kind, origin }) => ({
    text,
    description,
    hint,
    owner: `${origin === 'user' ? 'your' : 'project'} ${kind}`,
  }));
  const unshadowed = (command: Command) =>
    parseOwn(command.text) ? { ...command, text: `/${command.text}` } : command;
  return [...own, ...[...builtIn, ...added].map(unshadowed)];
}

/** Those that fit a first word that is being typed: the exact one, then those that begin so, then the rest. */
export function matching(commands: readonly Command[], typed: string): Command[] {
  if (!/^[/$]\S*$/.test(typed)) return [];
  const sought = typed.toLowerCase();
  const rank = ({ text }: Command): number => {
    const name = text.toLowerCase();
    if (name === sought) return 0;
    if (name.startsWith(sought)) return 1;
    // After a slash, which begins a path too, only the start of a part of the name counts.
    const isPart = name.split(/[$/:_.-]/).some((part) => part.startsWith(sought.slice(1)));
    return isPart && (typed.startsWith('/') || name.startsWith('$')) ? 2 : 3;
  };
  return commands.filter((command) => rank(command) < 3).sort((a, b) => rank(a) - rank(b));
}

/** One of Beckon's own commands, and what follows it. A path such as `/new/file.ts` is none. */
export function parseOwn(text: string): { name: OwnName; rest: string; takesText: boolean } | undefined {
  const [, word = '', rest = ''] = /^\/([a-z]+)(?:\s+(.*))?$/is.exec(text.trim()) ?? [];
  const name = word.toLowerCase();
  return isOwn(name) ? { name, rest, takesText: 'hint' in OWN[name] } : undefined;
}

/**
 * The text as the agent must get it. `//status` is the way to its own `/status`. Enter in an agent's palette
 * runs a built-in command but may only complete a custom one, so only that ends in a space, which closes it.
 */
export function forAgent(written: string, custom: readonly AgentCommand[] = []): string {
  const text = written.startsWith('//') && parseOwn(written.slice(1)) ? written.slice(1) : written;
  const word = text.trimEnd();
  if (custom.some((command) => command.text === word)) return `${word} `;
  return isBuiltIn(word) ? word : text;
}

/** Whether the text is only something that a running agent could do. */
export function isBuiltIn(text: string): boolean {
  const name = /^\/\/?([a-z]+)$/.exec(text)?.[1] ?? '';
  return isOwn(name) || [...BUILT_IN.values()].some((commands) => Object.hasOwn(commands, name));
}
