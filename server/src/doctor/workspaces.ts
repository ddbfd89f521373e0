import type { Firewall, Workspace, WorkspaceSetup } from '@beckon/shared/protocol/workspaces';
import { callRelay } from '../cli/relay-client.ts';
import type { Settings } from '../config/settings.ts';
import { Engine } from '../workspaces/engine.ts';
import { storedWorkspaces } from '../workspaces/places.ts';
import { checkTools, type Tool } from '../workspaces/tools.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';

/** Longer than the relay waits for an engine that hangs. */
const PATIENT = { timeoutMs: 70_000 };

/** A relay is asked, since its PATH and engine may not be this shell's. Where workspaces are not used, nothing is. */
export async function checkWorkspaces({ home, workspaces }: Settings, hasRelay: boolean): Promise<Verdict[]> {
  if (!workspaces.isConfigured && storedWorkspaces(home).length === 0) return [];
  if (!hasRelay) return (await checkTools(new Engine(process.env))).map(checkTool);
  const { tools } = await callRelay<WorkspaceSetup>('/workspace-setup', PATIENT);
  const each = await Promise.all((await callRelay<Workspace[]>('/workspaces')).map(checkWorkspace));
  return [...tools.map(checkTool), ...each];
}

function checkTool({ name, version, problem, warning: risk }: Tool): Verdict {
  if (problem) return failure(`${name} cannot be used.`, problem);
  return risk ? warning(`${name} is outdated.`, risk) : ok(`${name} ${version}.`);
}

async function checkWorkspace({ name, status, problem }: Workspace): Promise<Verdict> {
  if (problem) return failure(`The workspace ${name} has a problem.`, problem);
  if (status !== 'running') return skip(`The workspace ${name} is ${status}, so its firewall is not tried.`);
  const { state, command } = await callRelay<Firewall>(`/workspaces/${name}/firewall`, PATIENT);
  if (state === 'applied') return ok(`The workspace ${name} runs behind its firewall.`);
  if (state === 'unknown')
    return warning(
      `The firewall of ${name} could not be tried.`,
      'That takes `node` inside, and room for a process.',
    );
  const message = `The firewall's rules are missing, so an agent in ${name} can reach the services of its host.`;
  return failure(message, `Run \`${command}\`.`);
}
