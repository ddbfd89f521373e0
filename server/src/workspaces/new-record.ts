import { randomBytes } from 'node:crypto';
import { BlockList, isIPv4 } from 'node:net';
import type { NewLimits, NewWorkspace } from '@beckon/shared/protocol/workspaces';
import * as z from 'zod';
import type { Settings } from '../config/settings.ts';
import { workspaceChoices, workspaceNameSchema } from '../config/workspaces.ts';
import { describeIssues } from '../http/describe-issues.ts';
import { RelayError } from '../relay-error.ts';
import type { Network } from './engine.ts';
import type { WorkspaceRecord } from './record.ts';
import { readSecrets, secretFilesOf } from './secrets.ts';
import { readTemplate } from './templates.ts';

type Limits = WorkspaceRecord['limits'];

const limitsSchema = z.object(workspaceChoices).pick({ memory: true, cpus: true, processes: true });
const requestSchema = z.object({ name: workspaceNameSchema, ...workspaceChoices });

/** All of a record that needs no engine. It throws for whatever would be sure to fail later. */
export function draftRecord(
  request: NewWorkspace,
  settings: Settings,
): Omit<WorkspaceRecord, 'network' | 'engine'> {
  const data = readRequest(requestSchema, request);
  const { workspaces: usual, home } = settings;
  const { name, template = usual.template } = data;
  readTemplate(home, template);
  const { faults } = readSecrets(secretFilesOf(name, usual), home);
  if (faults.length > 0) throw new RelayError('invalid', faults.join(' '));
  return {
    name,
    id: randomBytes(3).toString('hex'),
    template,
    createdAt: new Date().toISOString(),
    limits: chooseLimits(request, usual.limits),
    allowedDomains: data.allowed_domains,
    alerts: [],
  };
}

export function chooseLimits(request: NewLimits, others: Limits): Limits {
  const chosen = readRequest(limitsSchema, request);
  const { memory = others.memory_bytes, cpus = others.cpus, processes = others.processes } = chosen;
  return { memory_bytes: memory, cpus, processes };
}

/** By the rules of config.yaml, whose values are text. */
function readRequest<Schema extends z.ZodType>(schema: Schema, request: NewLimits): z.output<Schema> {
  const asText = { cpus: request.cpus?.toString(), processes: request.processes?.toString() };
  const result = schema.safeParse({ ...request, ...asText });
  if (!result.success) throw new RelayError('invalid', describeIssues(result.error.issues));
  return result.data;
}

/** The first three numbers of a /24 that neither the engine nor another record has. */
export function freeNetwork(
  subnet: string,
  networks: readonly Network[],
  records: readonly WorkspaceRecord[],
): string {
  const taken = new BlockList();
  const ofEngine = networks.flatMap(({ IPAM }) => IPAM.Config ?? []).map(({ Subnet = '' }) => Subnet);
  for (const range of [...ofEngine, ...records.map(({ network }) => `${network}.0/24`)]) {
    const [address = '', bits] = range.split('/');
    if (isIPv4(address)) taken.addSubnet(address, Math.min(Number(bits), 24));
  }
  const start = subnet.split('.', 2).join('.');
  const free = Array.from({ length: 256 }, (_, third) => `${start}.${third}`).find(
    (one) => !taken.check(`${one}.0`),
  );
  if (free) return free;
  throw new RelayError(
    'wrong_state',
    `The engine's networks fill ${subnet}. Choose another workspaces.subnet.`,
  );
}
