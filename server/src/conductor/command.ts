import { join } from 'node:path';
import type { AgentCommand } from '../launch/launchers.ts';
import { RelayError } from '../relay-error.ts';
import { systemPrompt } from './instructions.ts';
import type { Podium } from './podium.ts';
import { TOKEN_VARIABLE } from './tools/definitions.ts';

/** No tool of its own, no server but Beckon's, no skill, and no dialog: what is not allowed here is denied. */
const CONFINED_CLAUDE = [
  ['--tools', ''],
  ['--strict-mcp-config'],
  ['--mcp-config', '{mcp_file}'],
  ['--allowedTools', 'mcp__beckon'],
  ['--permission-mode', 'dontAsk'],
  ['--disable-slash-commands'],
  ['--no-chrome'],
  // Otherwise a resumed conversation would keep the policy that it began with.
  ['--system-prompt-snapshot', 'off'],
].flat();

interface Wish {
  readonly agent: string;
  /** The conversation to go on with. */
  readonly session: string | undefined;
  readonly token: string;
  /** The launch's own. */
  readonly folder: string;
}

export async function conductorCommand(podium: Podium, wish: Wish): Promise<AgentCommand> {
  const { launchers, settings: relaySettings } = podium.launching;
  const { agent, session, token, folder } = wish;
  const isOwn = launchers.isOwn(agent);
  if (!isOwn && agent !== 'claude') {
    const advice = 'Use claude, or give a command of your own under "agents" in config.yaml.';
    throw new RelayError(
      'cannot_launch',
      `Beckon cannot take away the shell and file tools of ${agent}. ${advice}`,
    );
  }
  const briefing = systemPrompt(podium.folder.policy());
  const { model } = podium.settings;
  const args = [...CONFINED_CLAUDE, ...(model ? ['--model', model] : [])];
  const way = session && launchers.can(agent, 'resume') ? 'resume' : 'start';
  const prompt = isOwn && way === 'start' ? briefing : undefined;
  const command = await launchers.commandFor(
    { agent, cwd: podium.folder.path, way, session, prompt, args },
    folder,
  );

  const beckon = {
    command: process.execPath,
    args: [process.argv[1] ?? 'beckon', 'conductor', 'tools'],
    env: { BECKON_HOME: relaySettings.home, [TOKEN_VARIABLE]: token },
  };
  return {
    ...command,
    // Added last, so that nothing in the policy is taken for a placeholder.
    argv: isOwn ? command.argv : [...command.argv, '--append-system-prompt', briefing],
    files: { ...command.files, [join(folder, 'mcp.json')]: JSON.stringify({ mcpServers: { beckon } }) },
  };
}
