import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { writeStateFiles } from '../config/state-files.ts';
import type { Blueprint } from './blueprint.ts';
import { explainBuild, removeBuildLogs } from './build-failure.ts';
import { tofuFolderOf } from './record.ts';
import { runTethered } from './tether.ts';

export const NO_TOFU =
  "OpenTofu is not installed, or `tofu` is not on the relay's PATH. Get it from opentofu.org.";
/** An image's first build fetches the agents. */
const TIMEOUT_MINUTES = 45;
/** A template is a program, so it gets no variable but those that OpenTofu and Docker read. */
const PASSED_ON =
  /^(PATH|HOME|USER|TMPDIR|LANG|SSH_AUTH_SOCK|(TF|TOFU|DOCKER|XDG|SSL_CERT)_\w+|(https?|no|all)_proxy)$/i;
const BUILT_IMAGE = /^docker_image\.\w+\["([\w-]+)"]$/;
const STATE = 'terraform.tfstate';
/** The run of a relay that has just died may hold the state a little longer. */
const PATIENT = ['-input=false', '-lock-timeout=60s'];

interface Options {
  readonly home: string;
  readonly name: string;
  readonly env: NodeJS.ProcessEnv;
  /** The engine's address. */
  readonly engine: string;
  readonly signal: AbortSignal;
  readonly report: (line: string) => void;
}

/** A line of `-json`. */
interface Message {
  readonly type?: string;
  readonly '@message': string;
  readonly diagnostic?: {
    severity: string;
    summary: string;
    detail: string;
    range?: Place;
    address?: string;
  };
  readonly change?: { action: string; resource: { resource_type: string } };
}

type Diagnostic = NonNullable<Message['diagnostic']>;

/** A run that ended badly, with the first error that it told of. */
class TofuError extends Error {
  readonly diagnostic: Diagnostic | undefined;

  constructor(message: string, diagnostic: Diagnostic | undefined) {
    super(message);
    this.diagnostic = diagnostic;
  }
}

interface Place {
  readonly filename: string;
  readonly start: { line: number };
}

/** Where OpenTofu keeps its providers: apart from the state, so that no backup holds them. */
export function providersFolder(home: string, name: string): string {
  return join(home, 'cache/tofu', name);
}

/** OpenTofu, on one workspace's own copy of its template. */
export class Tofu {
  readonly #options: Options;
  readonly #folder: string;

  constructor(options: Options) {
    this.#options = options;
    this.#folder = tofuFolderOf(options.home, options.name);
  }

  get hasState(): boolean {
    return existsSync(join(this.#folder, STATE));
  }

  /** Takes the files in place of the former ones, and makes sure that applying them would lose no volume. */
  async prepare({ files }: Blueprint): Promise<void> {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.#folder).filter((name) => !name.includes(STATE)))
      rmSync(join(this.#folder, name), { recursive: true });
    // An image's build copies a file's mode, and the agent must be able to read what it gets.
    const readable = files.map((file) => ({ ...file, mode: file.mode & 0o100 ? 0o755 : 0o644 }));
    writeStateFiles(this.#folder, readable);
    await this.#init();
    if (!this.hasState) return;
    const losesVolume = (await this.#run('plan', PATIENT)).some(
      ({ type, change }) =>
        type === 'planned_change' &&
        change?.resource.resource_type === 'docker_volume' &&
        ['delete', 'replace'].includes(change.action),
    );
    if (losesVolume)
      throw new Error(
        "The template as it is now would delete the workspace's volume. Undo that change to it.",
      );
  }

  /** `template` is the folder that the files came from. */
  async apply(template: string): Promise<void> {
    try {
      await this.#run('apply', ['-auto-approve', ...PATIENT]);
    } catch (error) {
      const { address = '', summary = '' } = (error instanceof TofuError && error.diagnostic) || {};
      const image = BUILT_IMAGE.exec(address)?.[1];
      const build = image && (await explainBuild({ image, summary }, { copy: this.#folder, template }));
      if (!build) throw error;
      for (const line of build.output) this.#options.report(line);
      throw new Error(build.problem);
    } finally {
      removeBuildLogs(this.#folder);
    }
  }

  async destroy(): Promise<void> {
    await this.#init();
    await this.#run('destroy', ['-auto-approve', ...PATIENT]);
  }

  async #init(): Promise<void> {
    this.#options.report('Preparing OpenTofu and its Docker provider…');
    await this.#run('init', ['-input=false']);
  }

  async #run(command: string, flags: readonly string[]): Promise<Message[]> {
    const { home, name, env, engine, signal, report } = this.#options;
    const passedOn = Object.entries(env).filter(([variable]) => PASSED_ON.test(variable));
    const own = { DOCKER_HOST: engine, TF_DATA_DIR: providersFolder(home, name), TF_WORKSPACE: 'default' };
    const tooLong = new AbortController();
    const timer = setTimeout(() => tooLong.abort(), TIMEOUT_MINUTES * 60_000);
    const changes: Message[] = [];
    let firstError: Diagnostic | undefined;
    const status = await runTethered(['tofu', command, '-json', ...flags], {
      cwd: this.#folder,
      env: { ...Object.fromEntries(passedOn), ...own },
      signal: AbortSignal.any([signal, tooLong.signal]),
      onLine(line) {
        const message = readMessage(line);
        if (message.change) changes.push(message);
        if (message.diagnostic?.severity === 'error') firstError ??= message.diagnostic;
        for (const said of linesOf(message)) report(said);
      },
    }).finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    if (status === 0) return changes;
    if (status === 127) throw new Error(NO_TOFU);
    if (tooLong.signal.aborted)
      throw new Error(`\`tofu ${command}\` took more than ${TIMEOUT_MINUTES} minutes.`);
    const cause = firstError ? headlineOf(firstError) : `it ended with status ${status}`;
    throw new TofuError(`\`tofu ${command}\` failed: ${cause}`, firstError);
  }
}

function readMessage(line: string): Message {
  try {
    const message = JSON.parse(line);
    if (typeof message['@message'] === 'string') return message;
  } catch {
    // What goes wrong before OpenTofu has read its flags is said in plain text.
  }
  return { type: 'text', '@message': line };
}

function headlineOf({ summary, range }: Diagnostic): string {
  const place = range ? ` (${range.filename}, line ${range.start.line})` : '';
  return `${summary.split('\n')[0]}${place}`;
}

function linesOf({ type, '@message': said, diagnostic }: Message): string[] {
  // It comes with every mirror of providers, and the file that it is about is not kept.
  if (diagnostic?.summary.startsWith('Incomplete lock file')) return [];
  const isNews = diagnostic || type === 'text' || type?.startsWith('apply_');
  const text = stripVTControlCharacters(`${said.replace(/ \[id=[^,]*]$/, '')}\n${diagnostic?.detail ?? ''}`);
  return isNews ? text.split('\n').filter((line) => line.trim()) : [];
}
