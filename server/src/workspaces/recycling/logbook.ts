import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { writePrivateFile } from '../../config/home.ts';

const FILE = 'recycling.json';

const logbookSchema = z.object({
  /** The start of the container that `usedMs` is counted for. */
  startedAt: z.string().optional(),
  usedMs: z.number(),
  /** Sessions that a recycling has ended, or is about to, and that belong to no task. */
  toResume: z.array(z.object({ session: z.string(), endedIn: z.string().optional() })),
});
export type Logbook = z.infer<typeof logbookSchema>;

/** One that is lost only puts the next recycling off. */
export function readLogbook(folder: string): Logbook {
  try {
    return logbookSchema.parse(JSON.parse(readFileSync(join(folder, FILE), 'utf8')));
  } catch {
    return { usedMs: 0, toResume: [] };
  }
}

export function writeLogbook(folder: string, logbook: Logbook): void {
  if (existsSync(folder)) writePrivateFile(join(folder, FILE), JSON.stringify(logbook));
}
