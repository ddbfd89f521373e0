import { createHash } from 'node:crypto';
import type { StateFile } from '../config/state-files.ts';
import type { WorkspaceSettings } from '../config/workspaces.ts';
import { INNER_BRIDGE, OUTER_BRIDGE } from './firewall.ts';
import { LABEL } from './places.ts';
import { containerOf, type WorkspaceRecord } from './record.ts';
import { readTemplate } from './templates.ts';

const MEGABYTE = 1024 * 1024;
export const VARIABLES_FILE = 'beckon.auto.tfvars.json';

/** All that OpenTofu is given for one workspace. It holds no secret. */
export interface Blueprint {
  readonly files: readonly StateFile[];
  readonly fingerprint: string;
}

export function blueprintOf(record: WorkspaceRecord, settings: WorkspaceSettings, home: string): Blueprint {
  return blueprintFrom(readTemplate(home, record.template), variablesOf(record, settings));
}

export function blueprintFrom(template: readonly StateFile[], variables: string): Blueprint {
  const files = [...template, { name: VARIABLES_FILE, content: Buffer.from(variables), mode: 0o600 }];
  const hash = createHash('sha256');
  for (const file of files) hash.update(`${file.name}\0`).update(file.content);
  return { files, fingerprint: hash.digest('hex') };
}

/** The text of VARIABLES_FILE. */
export function variablesOf(record: WorkspaceRecord, settings: WorkspaceSettings): string {
  const { name, id, limits, network } = record;
  const container = containerOf(record);
  const workspace = {
    name,
    container,
    labels: { [LABEL]: container },
    memory_mb: limits.memory_bytes / MEGABYTE,
    cpus: limits.cpus,
    allowed_domains: allowedDomainsOf(record, settings),
    allowed_networks: settings.allowedNetworks,
    inner: { bridge: INNER_BRIDGE + id, subnet: `${network}.0/25`, ...addressesOf(record) },
    outer: { bridge: OUTER_BRIDGE + id, subnet: `${network}.128/25` },
    subnets: network.replace(/\d+$/, '0.0/16'),
  };
  return JSON.stringify({ ...settings.variables, workspace }, null, 2);
}

export function addressesOf({ network }: WorkspaceRecord): Record<'gateway' | 'proxy' | 'agents', string> {
  return { gateway: `${network}.1`, proxy: `${network}.2`, agents: `${network}.3` };
}

/** Without those that another one covers, since Squid refuses a list that has them. */
export function allowedDomainsOf(
  { name, allowedDomains }: Pick<WorkspaceRecord, 'name' | 'allowedDomains'>,
  settings: WorkspaceSettings,
): string[] {
  const besides = settings.onlyFor[name]?.allowed_domains ?? [];
  const domains = [...new Set([...(allowedDomains ?? settings.allowedDomains), ...besides])];
  const wide = domains.filter((domain) => domain.startsWith('.'));
  return domains.filter((domain) => !wide.some((other) => other !== domain && `.${domain}`.endsWith(other)));
}
