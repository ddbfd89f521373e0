// How each built-in agent is left with Beckon's tools alone, whatever the user's own settings allow it.

export interface Briefing {
  readonly systemPrompt: string;
  readonly model: string | undefined;
  /** The MCP server of the conductor's tools. */
  readonly server: {
    readonly command: string;
    readonly args: string[];
    readonly env: Record<string, string>;
  };
  /** Where `file` is written. */
  readonly path: string;
}

export interface Confinement {
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly file: string;
}

export function claudeConfinement({ systemPrompt, model, server, path }: Briefing): Confinement {
  const args = [
    ['--tools', ''],
    ['--strict-mcp-config'],
    ['--mcp-config', path],
    ['--allowedTools', 'mcp__beckon'],
    // What is not allowed here is denied, with no dialog.
    ['--permission-mode', 'dontAsk'],
    ['--disable-slash-commands'],
    ['--no-chrome'],
    // Otherwise a resumed conversation would keep the policy that it began with.
    ['--system-prompt-snapshot', 'off'],
    ['--append-system-prompt', systemPrompt],
    model ? ['--model', model] : [],
  ];
  // Each would be a model call or a question that nobody is there for.
  const env = {
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'false',
    CLAUDE_CODE_ENABLE_AWAY_SUMMARY: '0',
    CLAUDE_CODE_DISABLE_FEEDBACK_SURVEY: '1',
  };
  return { args: args.flat(), env, file: JSON.stringify({ mcpServers: { beckon: server } }) };
}

/** An agent's own permissions come after the user's, and the last rule that matches a tool decides. */
function openCodeConfinement({ systemPrompt, model, server, path }: Briefing): Confinement {
  const agent = {
    mode: 'primary',
    prompt: systemPrompt,
    model,
    permission: { '*': 'deny', 'conductor_*': 'allow' },
  };
  const tools = { type: 'local', command: [server.command, ...server.args], environment: server.env };
  const settings = JSON.stringify({ agent: { 'beckon-conductor': agent }, mcp: { conductor: tools } });
  // It would put a file or a variable in the place of these, in any text.
  const file = settings.replace(/\{(?=file:|env:)/g, '\\u007b');
  return { args: ['--agent', 'beckon-conductor'], env: { OPENCODE_CONFIG: path }, file };
}

export const CONFINEMENTS = new Map([
  ['claude', claudeConfinement],
  ['opencode', openCodeConfinement],
]);
