import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { RelayError } from '../relay-error.ts';

export { sourceOf } from '@beckon/shared/protocol/workspace-source';

export const AGENT_HOME = '/home/agent';
/** On every container, network and volume of a workspace, with the name of its agents' container. */
export const LABEL = 'beckon.workspace';

/** It holds a folder for each workspace, with its record and OpenTofu's state. */
export function workspacesFolder(home: string): string {
  return join(home, 'workspaces');
}

export function storedWorkspaces(home: string): string[] {
  return existsSync(workspacesFolder(home)) ? readdirSync(workspacesFolder(home)) : [];
}

export function proxyOf(container: string): string {
  return `${container}-proxy`;
}

export function unknownWorkspace(name: string, known: readonly string[]): RelayError {
  const hint =
    known.length > 0 ? `There are: ${known.join(', ')}.` : 'Make one with `beckon workspace create`.';
  return new RelayError('not_found', `There is no workspace ${JSON.stringify(name)}. ${hint}`);
}
