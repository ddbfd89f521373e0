import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Workspace } from '@beckon/shared/protocol/workspaces';
import type { Settings } from '../config/settings.ts';
import { allowedDomainsOf, blueprintFrom, VARIABLES_FILE, variablesOf } from './blueprint.ts';
import { tofuFolderOf, type WorkspaceRecord } from './record.ts';
import { readTemplate, stampOfTemplate } from './templates.ts';

type Surroundings = Pick<Settings, 'home' | 'workspaces'>;

interface Applied {
  /** The text of the variables. */
  readonly variables: string;
  readonly domains: string[];
}

/** What one workspace's containers were made with, against what they would be made with now. */
export class InForce {
  readonly #settings: Surroundings;
  /** A template may be large, and a client asks every few seconds. */
  #compared = { stamp: '', isSame: true };

  constructor(settings: Surroundings) {
    this.#settings = settings;
  }

  view(
    record: WorkspaceRecord,
    status: Workspace['status'],
  ): Pick<Workspace, 'allowed_domains' | 'outdated'> {
    const { home, workspaces } = this.#settings;
    const applied = readApplied(home, record);
    if (!applied) return { allowed_domains: allowedDomainsOf(record, workspaces), outdated: null };
    const isAtRest = status === 'running' || status === 'stopped';
    const outdated = isAtRest ? this.#outdated(record, applied, status === 'running') : null;
    return { allowed_domains: applied.domains, outdated };
  }

  #outdated(record: WorkspaceRecord, applied: Applied, isRunning: boolean): string | null {
    const { workspaces } = this.#settings;
    const changed = hasOtherSettings(record, this.#settings) ? ['settings'] : [];
    try {
      if (!this.#hasSameTemplate(record, applied)) changed.push('template');
    } catch (error) {
      return `It cannot be started again, since its template cannot be read. ${(error as Error).message}`;
    }
    if (changed.length === 0) return null;
    const news = `Its ${changed.join(' and its ')} ${changed[0] === 'settings' ? 'have' : 'has'} changed.`;
    if (!isRunning) return `${news} Its next start applies that.`;
    const wanted = allowedDomainsOf(record, workspaces);
    const revoked = applied.domains.filter((domain) => !isCovered(domain, wanted));
    const meanwhile = revoked.length > 0 ? ` Until then it still reaches ${revoked.join(', ')}.` : '';
    return `${news} Stop it and start it to apply that.${meanwhile}`;
  }

  #hasSameTemplate({ template, applied }: WorkspaceRecord, { variables }: Applied): boolean {
    const { home } = this.#settings;
    const stamp = `${applied} ${stampOfTemplate(home, template)}`;
    if (stamp !== this.#compared.stamp) {
      const { fingerprint } = blueprintFrom(readTemplate(home, template), variables);
      this.#compared = { stamp, isSame: fingerprint === applied };
    }
    return this.#compared.isSame;
  }
}

export function hasOtherSettings(record: WorkspaceRecord, { home, workspaces }: Surroundings): boolean {
  const applied = readApplied(home, record);
  return applied !== undefined && applied.variables !== variablesOf(record, workspaces);
}

/** A record ceases to count as applied before OpenTofu's files are replaced, so these are the ones. */
function readApplied(home: string, { name, applied }: WorkspaceRecord): Applied | undefined {
  if (applied === undefined) return undefined;
  try {
    const variables = readFileSync(join(tofuFolderOf(home, name), VARIABLES_FILE), 'utf8');
    return { variables, domains: JSON.parse(variables).workspace.allowed_domains };
  } catch {
    // A destruction is removing the folder, or someone else has.
    return undefined;
  }
}

function isCovered(domain: string, allowed: readonly string[]): boolean {
  return allowed.some((other) => other === domain || (other.startsWith('.') && `.${domain}`.endsWith(other)));
}
