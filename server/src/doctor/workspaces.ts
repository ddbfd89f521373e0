import type { Firewall, Workspace, WorkspaceSetup } from '@beckon/shared/protocol/workspaces';
import { callRelay } from '../cli/relay-client.ts';
import type { Settings } from '../config/settings.ts';
import { Engine } from '../workspaces/engine.ts';
import { hasOtherSettings } from '../workspaces/in-force.ts';
import { storedWorkspaces } from '../workspaces/places.ts';
import { hasRecord, readRecords } from '../workspaces/record.ts';
import { checkTools, type Tool } from '../workspaces/tools.ts';
import { failure, ok, skip, type Verdict, warning } from './finding.ts';

/** Longer than the relay waits for an engine that hangs. */
const PATIENT = { timeoutMs: 70_000 };

/** A relay is asked, since its PATH and engine may not be this shell's. Where workspaces are not used, nothing is. */
export async function checkWorkspaces(settings: Settings, hasRelay: boolean): Promise<Verdict[]> {
  const { home, workspaces } = settings;
  if (!workspaces.isConfigured && storedWorkspaces(home).length === 0) return [];
  if (!hasRelay)
    return [...(await checkTools(new Engine(process.env))).map(checkTool), ...checkNames(settings)];
  const { tools } = await callRelay<WorkspaceSetup>('/workspace-setup', PATIENT);
  const all = await callRelay<Workspace[]>('/workspaces');
  const each = await Promise.all(all.map(checkWorkspace));
  return [...tools.map(checkTool), ...checkNames(settings), ...each, ...checkApplied(all, settings)];
}

/** Only a warning, since the settings may be written before the workspace is made. */
function checkNames({ home, workspaces }: Settings): Verdict[] {
  const named = { only_for: Object.keys(workspaces.onlyFor), ssh_agent: workspaces.sshAgent };
  return Object.entries(named).flatMap(([key, names]) =>
    names
      .filter((name) => !hasRecord(home, name))
      .map((name) =>
        warning(
          `workspaces.${key} names ${JSON.stringify(name)}, and there is no such workspace.`,
          'It takes the names of workspaces. Correct it in config.yaml, or create that one.',
        ),
      ),
  );
}

/** This command has read config.yaml just now, and the relay at its start. */
function checkApplied(all: readonly Workspace[], settings: Settings): Verdict[] {
  const records = readRecords(settings.home, () => {});
  return all.flatMap(({ name, status, outdated }) => {
    const message = `The workspace ${name} is not as its settings and template say.`;
    if (outdated) return [warning(message, outdated)];
    const record = records.find((one) => one.name === name);
    if (status !== 'running' || !record || !hasOtherSettings(record, settings)) return [];
    return [
      warning(message, 'config.yaml has changed. Restart the relay, then stop and start the workspace.'),
    ];
  });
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
