import { join } from 'node:path';
import type { AgentCommand } from '../launch/launchers.ts';
import { RelayError } from '../relay-error.ts';
import { CONFINEMENTS, claudeConfinement } from './confinement.ts';
import { systemPrompt } from './instructions.ts';
import type { Podium } from './podium.ts';
import { TOKEN_VARIABLE } from './tools/definitions.ts';

interface Wish {
  readonly agent: string;
  /** The conversation to go on with. */
  readonly session: string | undefined;
  readonly token: string;
  /** The launch's own. */
  readonly folder: string;
}

/** Refuses one that cannot be confined. */
export function chooseAgent({ launching: { launchers }, settings }: Podium): string {
  const isIt = ({ name }: { name: string }): boolean => name.toLowerCase() === settings.agent.toLowerCase();
  const agent = launchers.choices().agents.find(isIt)?.name;
  if (agent && (launchers.isOwn(agent) || CONFINEMENTS.has(agent))) return agent;
  const cause = agent
    ? `Beckon cannot take away the shell and file tools of ${agent}.`
    : `There is no agent ${JSON.stringify(settings.agent)}.`;
  const advice = `Set conductor.agent in config.yaml to ${[...CONFINEMENTS.keys()].join(' or ')}.`;
  throw new RelayError('cannot_launch', `${cause} ${advice}`);
}

export async function conductorCommand(podium: Podium, wish: Wish): Promise<AgentCommand> {
  const { launchers, settings: relay } = podium.launching;
  const { agent, session, token, folder } = wish;
  const isOwn = launchers.isOwn(agent);
  // The user's own command gets the server in Claude Code's form, as it does for a task.
  const confine = (!isOwn && CONFINEMENTS.get(agent)) || claudeConfinement;
  const server = {
    command: process.execPath,
    args: [process.argv[1] ?? 'beckon', 'conductor', 'tools'],
    env: { BECKON_HOME: relay.home, [TOKEN_VARIABLE]: token },
  };
  const path = join(folder, 'mcp.json');
  const briefing = {
    systemPrompt: systemPrompt(podium.folder.policy()),
    model: podium.settings.model,
    server,
    path,
  };
  const { args, env, file } = confine(briefing);

  const way = session && launchers.can(agent, 'resume') ? 'resume' : 'start';
  const prompt = isOwn && way === 'start' ? briefing.systemPrompt : undefined;
  const launch = { agent, cwd: podium.folder.path, way, session, prompt, args: [] } as const;
  const command = await launchers.commandFor(launch, folder);
  return {
    ...command,
    // Added afterwards, so that nothing in the policy is taken for a placeholder.
    argv: isOwn ? command.argv : [...command.argv, ...args],
    env: { ...command.env, ...env },
    files: { ...command.files, [path]: file },
  };
}
