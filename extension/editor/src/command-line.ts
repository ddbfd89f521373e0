/** Programs that only start the next word. */
const LAUNCHERS = new Set([
  'env',
  'command',
  'exec',
  'time',
  'nice',
  'caffeinate',
  'npx',
  'bunx',
  'pnpx',
  'uvx',
]);

/** Packages that are not named after their command. */
const PACKAGES = new Map([
  ['claude-code', 'claude'],
  ['gemini-cli', 'gemini'],
  ['opencode-ai', 'opencode'],
  ['qwen-code', 'qwen'],
]);

const WORD_OR_OPERATOR = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()"'\\])+|[;&|(\n]+/gs;

export interface AgentCommand {
  readonly agent: string;
  /** No other command has to end before it starts. */
  readonly isFirst: boolean;
}

/** The first of these agents that a shell's command line runs. */
export function agentIn(commandLine: string, agents: readonly string[]): AgentCommand | undefined {
  let isFirst = true;
  let expectsProgram = true;
  for (const word of commandLine.match(WORD_OR_OPERATOR) ?? []) {
    if (/^[;&|(\n]/.test(word)) {
      expectsProgram = true;
    } else if (expectsProgram && !/^(\w+=|-)/.test(word) && !LAUNCHERS.has(programOf(word))) {
      const program = programOf(word);
      if (agents.includes(program)) return { agent: program, isFirst };
      expectsProgram = false;
      isFirst &&= program === 'cd';
    }
  }
  return undefined;
}

/** A program's name, from a path or from a package with its version. */
export function programOf(word: string): string {
  const file =
    word
      .replace(/["']|^\\/g, '')
      .split('/')
      .at(-1) ?? '';
  const name = file.replace(/@.*|\.(exe|cmd|js)$/, '');
  return PACKAGES.get(name) ?? name;
}
