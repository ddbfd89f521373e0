import { existsSync, readdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

/** As the shipped main.tf names it, after the folder of the image. */
const LOG_ENDING = '.build.log';
const READ_BYTES = 16 * 1024;
const SHOWN_LINES = 30;

interface FailedBuild {
  /** The image's folder within the template. */
  readonly image: string;
  /** The provider's words. */
  readonly summary: string;
}

/**
 * OpenTofu blames main.tf for a step of a Dockerfile, and has none of the step's output.
 * `copy` is the folder that it ran in, and `template` the one that the user edits.
 */
export async function explainBuild(
  { image, summary }: FailedBuild,
  { copy, template }: { copy: string; template: string },
): Promise<{ problem: string; output: string[] } | undefined> {
  if (!existsSync(join(copy, image, 'Dockerfile'))) return undefined;
  const problem = `${join(template, image, 'Dockerfile')} could not be built: ${summary.split('\n')[0]}`;
  const log = join(copy, image + LOG_ENDING);
  if (existsSync(log)) return { problem, output: await lastLines(log) };
  const setting = `build_log_file = "${image}${LOG_ENDING}"`;
  return {
    problem: `${problem}\nTo see its output, add \`${setting}\` to its build in main.tf.`,
    output: [],
  };
}

/** They may be large, and would go into every backup. */
export function removeBuildLogs(copy: string): void {
  for (const name of readdirSync(copy)) if (name.endsWith(LOG_ENDING)) rmSync(join(copy, name));
}

async function lastLines(path: string): Promise<string[]> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - READ_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(READ_BYTES), position });
    const lines = stripVTControlCharacters(buffer.toString('utf8', 0, bytesRead)).split(/[\r\n]+/);
    return lines.filter((line) => line.trim()).slice(-SHOWN_LINES);
  } finally {
    await file.close();
  }
}
