import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { workspaceAlertSchema, workspaceLimitsSchema } from '@beckon/shared/protocol/workspaces';
import * as z from 'zod';
import { writePrivateFile } from '../config/home.ts';
import { storedWorkspaces, workspacesFolder } from './places.ts';

// A record is a file beside OpenTofu's state and no row in the database, so that the two are never apart.

const FILE = 'workspace.json';

const recordSchema = z.object({
  name: z.string(),
  /** It keeps apart the workspaces of one name that two relays have on one engine. */
  id: z.string(),
  template: z.string(),
  createdAt: z.string(),
  limits: workspaceLimitsSchema,
  /** Left out, it has those of config.yaml. */
  allowedDomains: z.array(z.string()).optional(),
  /** The first three numbers of its addresses. */
  network: z.string(),
  /** The address of the engine on which it was last seen. */
  engine: z.string(),
  /** What the next relay must finish if this one ends. */
  doing: z.enum(['provisioning', 'starting', 'stopping', 'destroying']).optional(),
  /** The fingerprint of the template and the variables that were last applied to the end. */
  applied: z.string().optional(),
  hasRun: z.boolean().optional(),
  failure: z.object({ problem: z.string(), progress: z.array(z.string()) }).optional(),
  alerts: z.array(workspaceAlertSchema),
  /** The engine's time of the last out-of-memory kill that was reported, in nanoseconds. */
  lastKill: z.string().optional(),
});
export type WorkspaceRecord = z.infer<typeof recordSchema>;

export function folderOf(home: string, name: string): string {
  return join(workspacesFolder(home), name);
}

/** It holds OpenTofu's state, and the files that OpenTofu was last given. */
export function tofuFolderOf(home: string, name: string): string {
  return join(folderOf(home, name), 'tofu');
}

export function containerOf({ name, id }: WorkspaceRecord): string {
  return `beckon-${name}-${id}`;
}

export function readRecords(home: string, warn: (message: string) => void): WorkspaceRecord[] {
  return storedWorkspaces(home).flatMap((name) => {
    const path = join(folderOf(home, name), FILE);
    try {
      return existsSync(path)
        ? [{ ...recordSchema.parse(JSON.parse(readFileSync(path, 'utf8'))), name }]
        : [];
    } catch {
      warn(`${path} cannot be read, so that workspace is left alone. Put the file back from a backup.`);
      return [];
    }
  });
}

export function hasRecord(home: string, name: string): boolean {
  return existsSync(join(folderOf(home, name), FILE));
}

export function writeRecord(home: string, record: WorkspaceRecord): void {
  const folder = folderOf(home, record.name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writePrivateFile(join(folder, FILE), JSON.stringify(record, null, 2));
}
