import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import type { Machine } from '../machines/machine.ts';
import { redactText } from '../terminal/redact.ts';
import { prepareFarJob } from './far-job.ts';

const OUTPUT_TAIL_BYTES = 16_000;
const MAX_OUTPUT_MB = 50;
const USUAL_LIMIT_MS = 15 * 60_000;
const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 500;
const KILL_AFTER_MS = 2000;
/** The file with the command that ends a job in a workspace. */
const FAR_STOP = 'stop.json';
const FAR_STOP_MS = 20_000;

/** The link is made once however often this is started, and holds the process id from the first moment. */
const WRAPPER = `echo $$ >"$0/pid.$$"; ln "$0/pid.$$" "$0/pid" || exit
"$@" >"$0/output" 2>&1; echo $? >"$0/exit.new"; mv "$0/exit.new" "$0/exit"`;

export interface Job {
  /** Starts with the id of its task. */
  readonly id: string;
  readonly argv: readonly string[];
  /** Where it runs. A `Git` is such a place. */
  readonly at: { readonly machine: Machine; readonly cwd: string; readonly env: NodeJS.ProcessEnv };
  /** By name: what is written to its folder first. The command finds that in `$BECKON_JOB`. */
  readonly files?: Readonly<Record<string, string>>;
  readonly limitMs?: number;
}

export interface JobResult {
  readonly isOk: boolean;
  readonly output: string;
  readonly durationMs: number;
}

/**
 * Commands that run once and outlive the relay: a commit, a merge, a push, a project's tests. Each has a folder
 * for its output and its exit code. Asked for again, a job is waited for or read, and not started anew.
 */
export class Jobs {
  readonly #root: string;
  readonly #here: Machine;
  readonly #stopping: AbortSignal;

  constructor(here: Machine, stopping: AbortSignal) {
    this.#root = join(here.stateFolder, 'jobs');
    this.#here = here;
    this.#stopping = stopping;
  }

  hasBegun(id: string): boolean {
    return existsSync(join(this.#root, id, 'pid'));
  }

  async run(job: Job): Promise<JobResult> {
    const folder = join(this.#root, job.id);
    this.#stopping.throwIfAborted();
    if (!this.hasBegun(job.id)) await this.#start(job, folder);
    const startedAt = statSync(join(folder, 'pid')).mtimeMs;
    const trouble = await this.#waitFor(job, startedAt);
    const exit = join(folder, 'exit');
    const output = [await tailOf(join(folder, 'output')), trouble].filter(Boolean).join('\n');
    const endedAt = trouble ? Date.now() : statSync(exit).mtimeMs;
    const isOk = !trouble && readFileSync(exit, 'utf8').trim() === '0';
    return { isOk, output, durationMs: Math.max(0, endedAt - startedAt) };
  }

  /** Ends it, with all that it started. */
  async kill(id: string): Promise<void> {
    const pid = await this.#livePid(id);
    const farStop = pid && readOrEmpty(join(this.#root, id, FAR_STOP));
    // A workspace that does not answer must not keep the job open here.
    if (farStop) await this.#here.run(JSON.parse(farStop), { timeoutMs: FAR_STOP_MS }).catch(() => undefined);
    if (!pid || !signalGroup(pid, 'SIGTERM')) return;
    const deadline = performance.now() + KILL_AFTER_MS;
    while (signalGroup(pid, 0) && performance.now() < deadline) await sleep(FIRST_POLL_MS);
    signalGroup(pid, 'SIGKILL');
  }

  remove(id: string): void {
    rmSync(join(this.#root, id), { recursive: true, force: true });
  }

  async removeAllOf(taskId: string): Promise<void> {
    for (const id of existsSync(this.#root) ? readdirSync(this.#root) : []) {
      if (!id.startsWith(`${taskId}-`)) continue;
      await this.kill(id);
      this.remove(id);
    }
  }

  async #start({ id, argv, at: { machine, cwd, env }, files = {} }: Job, folder: string): Promise<void> {
    if (!(await machine.files.exists(cwd))) throw new Error(`The folder ${cwd} has gone.`);
    const far = machine.workspace ? await prepareFarJob(machine, { id, argv, cwd, env }, files) : undefined;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const [name, content] of Object.entries(far ? { [FAR_STOP]: JSON.stringify(far.stop) } : files))
      writeFileSync(join(folder, name), content);
    const place = far ? { cwd: folder, env: this.#here.env } : { cwd, env: { ...env, BECKON_JOB: folder } };
    const options = { ...place, detached: true, stdio: 'ignore' } as const;
    const child = spawn('sh', ['-c', WRAPPER, folder, ...(far?.start ?? argv)], options);
    let hasEnded = false;
    for (const event of ['error', 'exit']) child.once(event, () => (hasEnded = true));
    child.unref();
    while (!this.hasBegun(id) && !hasEnded) await sleep(FIRST_POLL_MS);
    if (!this.hasBegun(id))
      throw new Error(`${argv[0]} could not be started. Is the disk of ${folder} full?`);
  }

  /** Gives the reason if it did not come to its end. */
  async #waitFor({ id, limitMs = USUAL_LIMIT_MS }: Job, startedAt: number): Promise<string | undefined> {
    const hasEnded = (): boolean => existsSync(join(this.#root, id, 'exit'));
    for (let pause = FIRST_POLL_MS; !hasEnded(); pause = Math.min(pause * 1.3, LONGEST_POLL_MS)) {
      if (!(await this.#livePid(id))) return hasEnded() ? undefined : 'It was interrupted.';
      const bytes = statSync(join(this.#root, id, 'output'), { throwIfNoEntry: false })?.size ?? 0;
      const isTooLong = Date.now() - startedAt > limitMs;
      if (isTooLong || bytes > MAX_OUTPUT_MB * 1e6) {
        await this.kill(id);
        return `It was stopped after ${isTooLong ? `${limitMs / 60_000} min` : `${MAX_OUTPUT_MB} MB of output`}.`;
      }
      await sleep(pause, undefined, { signal: this.#stopping });
    }
    return undefined;
  }

  /** After a reboot its process id may be another's, so the command line must name its folder. */
  async #livePid(id: string): Promise<number | undefined> {
    const folder = join(this.#root, id);
    const pid = Number(readOrEmpty(join(folder, 'pid')));
    if (!pid) return undefined;
    const commandLine =
      process.platform === 'linux'
        ? readOrEmpty(`/proc/${pid}/cmdline`)
        : (await execa('ps', ['-ww', '-o', 'args=', '-p', String(pid)], { reject: false })).stdout;
    return commandLine.includes(folder) ? pid : undefined;
  }
}

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

async function tailOf(path: string): Promise<string> {
  const file = await open(path).catch(() => undefined);
  if (!file) return '';
  try {
    const position = Math.max(0, (await file.stat()).size - OUTPUT_TAIL_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(OUTPUT_TAIL_BYTES), position });
    const text = buffer.toString('utf8', 0, bytesRead);
    const wholeLines = position > 0 ? `…\n${text.slice(text.indexOf('\n') + 1)}` : text;
    const lastFrames = stripVTControlCharacters(wholeLines)
      .replace(/\r+$/gm, '')
      .replace(/[^\n]*\r/g, '');
    return redactText(lastFrames).trimEnd();
  } finally {
    await file.close();
  }
}
