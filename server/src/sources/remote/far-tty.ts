import type { Proc } from '../foreground.ts';
import type { Glance } from '../source.ts';
import type { PaneTty } from '../tmux/host.ts';
import { shellWord } from '../tmux/quote.ts';
import { type Tty, TtyWatch } from '../tty-watch.ts';
import type { Connection } from './connection.ts';

/** A glance asks the far side no more often than this. */
const PROBE_EVERY_MS = 250;
/** Several times what the most processes and threads that are looked at give. */
const MAX_PROBE_BYTES = 256 * 1024;
const MAX_COMMAND_BYTES = 4096;

const UNKNOWN: Glance = { job: '', tty: { input: 'unknown' } };

/** A pane's terminal on the far side. A glance gives what was last heard, and asks again. */
export class FarTty implements PaneTty {
  readonly #connection: Connection;
  readonly #changed: () => void;
  readonly #watch: TtyWatch;
  #files = new Map<string, string>();
  #commandLine = '';
  #last = UNKNOWN;
  #probedAt = 0;
  #isProbing = false;

  constructor(connection: Connection, changed: () => void) {
    this.#connection = connection;
    this.#changed = changed;
    const proc: Proc = {
      get arch() {
        return connection.arch;
      },
      read: (path) => (path.endsWith('/cmdline') ? this.#commandLine : this.#files.get(path)),
      link: (path) => this.#files.get(path) ?? '',
      list: (folder) => this.#namesIn(folder),
    };
    this.#watch = new TtyWatch(proc);
  }

  glance(row: Tty): Glance {
    if (!this.#isProbing) {
      this.#isProbing = true;
      const waitMs = Math.max(this.#probedAt + PROBE_EVERY_MS - performance.now(), 0);
      setTimeout(() => this.#probe(row), waitMs).unref();
    }
    return this.#last;
  }

  async inspect(row: Tty): Promise<Glance & { canKillLine: boolean }> {
    const { quick } = this.#connection;
    const [modes, probe, command] = await Promise.all([
      quick.run(`(exec stty -a <${shellWord(row.tty)})`),
      quick.run(probeScript(row)),
      quick.run(`dd if=/proc/$job/cmdline bs=${MAX_COMMAND_BYTES} count=1`),
    ]);
    this.#learn(probe.output);
    this.#commandLine = command.output.toString('latin1', 0, MAX_COMMAND_BYTES);
    const text = modes.exitCode === 0 ? modes.output.toString('latin1', 0, MAX_COMMAND_BYTES) : undefined;
    const { canKillLine, ...glance } = this.#watch.withModes(row, text);
    this.#last = afar(glance);
    return { ...this.#last, canKillLine };
  }

  async #probe(row: Tty): Promise<void> {
    const answer = await this.#connection.quick.run(probeScript(row)).catch(() => undefined);
    this.#isProbing = false;
    if (!answer) return;
    this.#learn(answer.output);
    const before = this.#last;
    this.#last = afar(this.#watch.glance(row));
    if (this.#last.job !== before.job || this.#last.tty !== before.tty) this.#changed();
  }

  /** Each line is a path and a line of that file. */
  #learn(output: Buffer): void {
    this.#probedAt = performance.now();
    this.#files = new Map();
    for (const line of output.toString('latin1', 0, MAX_PROBE_BYTES).split('\n')) {
      const [path = '', text = ''] = line.split(/ (.*)/s, 2);
      const isList = path.includes('/fdinfo/');
      this.#files.set(path, isList ? `${this.#files.get(path) ?? ''}${text}\n` : text);
    }
  }

  #namesIn(folder: string): string[] {
    const paths = [...this.#files.keys()].filter((path) => path.startsWith(`${folder}/`));
    return [...new Set(paths.map((path) => path.slice(folder.length + 1).split('/')[0] ?? ''))];
  }
}

function probeScript({ pid, tty }: Tty): string {
  return `probe ${pid} ${shellWord(tty)}`;
}

/** Its number means nothing on this machine. */
function afar({ pid, ...glance }: Glance): Glance {
  return { ...glance, farPid: Number.isSafeInteger(pid) ? pid : undefined };
}
