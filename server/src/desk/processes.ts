import { runProgram } from './programs.ts';

/** `ps` counts in whole seconds. */
const AGE_ERROR_MS = 2000;

interface Process {
  readonly parent: number;
  readonly tty: string;
  readonly startedAt: number;
}

/** This machine's processes at one moment. */
export class Processes {
  readonly #all = new Map<number, Process>();

  static async read(env: NodeJS.ProcessEnv): Promise<Processes> {
    // On BSD, all that follows a `=` is the heading, so each column needs a flag of its own.
    const columns = ['pid=', 'ppid=', 'tty=', 'etime='].flatMap((column) => ['-o', column]);
    return new Processes((await runProgram('ps', ['-A', ...columns], env)).output);
  }

  constructor(listing: string, now = Date.now()) {
    for (const [, pid, parent, tty, age = ''] of listing.matchAll(/^ *(\d+) +(\d+) +(\S+) +([\d:-]+) *$/gm)) {
      this.#all.set(Number(pid), { parent: Number(parent), tty: `/dev/${tty}`, startedAt: now - msOf(age) });
    }
  }

  /** The process and its ancestors, the nearest first. */
  lineOf(pid: number): number[] {
    const line = new Set<number>();
    for (let at = pid; at > 1 && !line.has(at); at = this.#all.get(at)?.parent ?? 0) line.add(at);
    return [...line];
  }

  /** The terminals of these processes, each once, in their order. */
  ttysOf(pids: readonly number[]): string[] {
    const ttys = pids.flatMap((pid) => this.#all.get(pid)?.tty ?? []);
    return [...new Set(ttys)].filter((tty) => !tty.endsWith('?'));
  }

  /** A closed tab's device goes to the next new one, in which nothing is as old as `since`. */
  on(tty: string, since: number): number[] {
    const isThere = (process: Process) => process.tty === tty && process.startedAt <= since + AGE_ERROR_MS;
    return [...this.#all].filter(([, process]) => isThere(process)).map(([pid]) => pid);
  }
}

/** Reads `[[DAYS-]HOURS:]MINUTES:SECONDS`. */
function msOf(age: string): number {
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = age.split(/[:-]/).map(Number).reverse();
  return (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
}
