import { isIPv4 } from 'node:net';
import * as z from 'zod';
import { amount, byName, count, list, onOrOff, section, text, value } from './fields.ts';

const MEGABYTE = 1024 * 1024;
const MEGABYTES_IN: Record<string, number> = { m: 1, g: 1024, t: 1024 * 1024 };
const MIN_MEMORY_MB = 64;
const MIN_PROCESSES = 32;
const MAX_PROCESSES = 1_000_000;
const MAX_CPUS = 1024;
const MAX_DOMAINS = 500;
const DOMAIN = /^\.?([a-z\d_]([\w-]*[a-z\d])?\.)+[a-z]([a-z\d-]*[a-z\d])?$/;

/** The four agents' models and logins, and GitHub. */
const USUAL_DOMAINS = [
  '.anthropic.com',
  '.claude.ai',
  '.claude.com',
  '.openai.com',
  '.chatgpt.com',
  'generativelanguage.googleapis.com',
  'cloudcode-pa.googleapis.com',
  'oauth2.googleapis.com',
  '.opencode.ai',
  'models.dev',
  '.github.com',
  '.githubusercontent.com',
];

function readMemory(written: string): number | undefined {
  const [, amount, unit = ''] = /^(\d{1,7}(?:\.\d+)?) ?([mgt])(?:i?b)?$/i.exec(written) ?? [];
  const megabytes = Math.round(Number(amount) * (MEGABYTES_IN[unit.toLowerCase()] ?? 0));
  return megabytes >= MIN_MEMORY_MB ? megabytes * MEGABYTE : undefined;
}

function readBetween(written: string, least: number, most: number): number | undefined {
  const number = /^\d+(\.\d+)?$/.test(written) ? Number(written) : Number.NaN;
  return number >= least && number <= most ? number : undefined;
}

function readDomain(written: string): string | undefined {
  const domain = written.toLowerCase().replace(/^\*\./, '.').replace(/\.$/, '');
  return domain.length <= 253 && DOMAIN.test(domain) ? domain : undefined;
}

function readNetwork(written: string): string | undefined {
  const [, address = '', bits = '32'] = /^([\d.]+)(?:\/([89]|[12]\d|3[0-2]))?$/.exec(written) ?? [];
  return isIPv4(address) ? `${address}/${bits}` : undefined;
}

/** It is also a host's name, and part of a folder's and a container's. */
export const workspaceNameSchema = value('a name of at most 30 small letters, digits and "-"', (name) =>
  /^[a-z\d]([a-z\d-]{0,28}[a-z\d])?$/.test(name) ? name : undefined,
);

const domainsSchema = list(
  value('a domain such as example.com, or .example.com for its subdomains too', readDomain),
).refine((domains) => domains.length <= MAX_DOMAINS, `expected at most ${MAX_DOMAINS} domains`);

/** What both config.yaml and a request can choose. */
export const workspaceChoices = {
  template: value('the name of a template', (name) =>
    /^\w[\w-]{0,39}$/.test(name) ? name : undefined,
  ).optional(),
  memory: value(`an amount such as 4g or 512m, from ${MIN_MEMORY_MB}m`, readMemory).optional(),
  cpus: value(`a number of cores from 0.1 to ${MAX_CPUS}`, (cores) =>
    readBetween(cores, 0.1, MAX_CPUS),
  ).optional(),
  processes: value(`a whole number from ${MIN_PROCESSES} to ${MAX_PROCESSES}`, (written) =>
    written.includes('.') ? undefined : readBetween(written, MIN_PROCESSES, MAX_PROCESSES),
  ).optional(),
  allowed_domains: domainsSchema.optional(),
};

const secretsSchema = z.record(z.string().regex(/^\w[\w.-]{0,99}$/), text, {
  error: (issue) =>
    issue.code === 'invalid_key'
      ? 'expected a name of letters, digits, ".", "-" and "_"'
      : 'expected entries in the form "name: path/of/its/file"',
});

export const workspacesSchema = section({
  ...workspaceChoices,
  secret_files: secretsSchema.optional(),
  only_for: byName(
    section({ allowed_domains: domainsSchema.optional(), secret_files: secretsSchema.optional() }),
  ).optional(),
  allowed_networks: list(value('an IPv4 network such as 192.168.1.0/24', readNetwork)).optional(),
  subnet: value('a private network that ends in .0.0/16, such as 10.213.0.0/16', (subnet) =>
    /^(10\.\d+|172\.(1[6-9]|2\d|3[01])|192\.168)\.0\.0\/16$/.test(subnet) ? readNetwork(subnet) : undefined,
  ).optional(),
  variables: byName(z.unknown())
    .pipe(z.looseObject({ install: onOrOff.optional() }))
    .optional(),
  check_seconds: count(3600).optional(),
  recycle_hours: amount('hours', 8760).optional(),
  ssh_agent: list(workspaceNameSchema).optional(),
});

type Written = z.infer<typeof workspacesSchema>;

export interface WorkspaceSettings {
  /** config.yaml sets anything under `workspaces`. */
  readonly isConfigured: boolean;
  readonly template: string;
  readonly limits: { readonly memory_bytes: number; readonly cpus: number; readonly processes: number };
  readonly allowedDomains: readonly string[];
  /** By its name under /run/secrets, each file's path as it was written. */
  readonly secretFiles: Readonly<Record<string, string>>;
  /** What single workspaces have besides. */
  readonly onlyFor: NonNullable<Written['only_for']>;
  readonly allowedNetworks: readonly string[];
  /** Each workspace gets a /24 of it. */
  readonly subnet: string;
  /** For the template. */
  readonly variables: Readonly<Record<string, unknown>>;
  readonly checkMs: number;
  /** 0 switches recycling off. */
  readonly recycleMs: number;
  /** The workspaces that may use the relay's SSH agent. */
  readonly sshAgent: readonly string[];
}

export function workspaceSettings(written: Written = {}): WorkspaceSettings {
  const { memory = 4096 * MEGABYTE, cpus = 2, processes = 2048 } = written;
  return {
    isConfigured: Object.keys(written).length > 0,
    template: written.template ?? 'default',
    limits: { memory_bytes: memory, cpus, processes },
    allowedDomains: written.allowed_domains ?? USUAL_DOMAINS,
    secretFiles: written.secret_files ?? {},
    onlyFor: written.only_for ?? {},
    allowedNetworks: written.allowed_networks ?? [],
    subnet: written.subnet ?? '10.213.0.0/16',
    variables: written.variables ?? {},
    checkMs: (written.check_seconds ?? 10) * 1000,
    recycleMs: (written.recycle_hours ?? 3) * 3_600_000,
    sshAgent: written.ssh_agent ?? [],
  };
}
