import { randomUUID } from 'node:crypto';
import { type Files, type Machine, OutOfReach, type Ran, type RunOptions } from './machine.ts';
import { runHere } from './run.ts';

const MAX_COMPLAINT_LENGTH = 300;

/** The prefix fails with exit codes that any command could have. The mark tells the two apart. */
const MARKED = `"$@"; code=$?; printf '\\n%s' "$0" >&2; exit $code`;
const READ = '[ -f "$1" ] && [ ! -L "$1" ] || exit 1; head -c "$2" "$1" | base64';
const WRITE = 'umask 077; mkdir -p "$(dirname "$1")" && cat >"$1.new" && mv -f "$1.new" "$1"';

export interface FarAddress {
  readonly workspace: string;
  readonly home: string;
  /** Hands its further words on as they are, as `docker exec -i NAME` does. Throws while it must not be used. */
  prefix(): readonly string[];
}

/** A workspace. All that comes back from it is the word of an agent that is not trusted. */
export class FarMachine implements Machine {
  readonly workspace: string;
  readonly home: string;
  readonly stateFolder: string;
  readonly env = {};
  readonly files: Files;
  readonly #address: FarAddress;
  readonly #prefixEnv: NodeJS.ProcessEnv;

  constructor(address: FarAddress, prefixEnv: NodeJS.ProcessEnv) {
    this.workspace = address.workspace;
    this.home = address.home;
    this.stateFolder = `${address.home}/.beckon`;
    this.files = filesOf(this);
    this.#address = address;
    this.#prefixEnv = prefixEnv;
  }

  reach(argv: readonly string[]): readonly string[] {
    return [...this.#address.prefix(), ...argv];
  }

  async run(argv: readonly string[], { env = {}, ...options }: RunOptions = {}): Promise<Ran> {
    const mark = randomUUID();
    const command = this.reach(['sh', '-c', MARKED, mark, 'env', ...assignments(env), ...argv]);
    const ran = await runHere(command, { ...options, env: this.#prefixEnv }).catch((error: Error) => {
      throw this.#outOfReach(`${argv[0]}: ${error.message.split(':')[0]}`);
    });
    const [stderr = '', afterMark] = ran.stderr.split(`\n${mark}`);
    if (afterMark === undefined) throw this.#outOfReach(stderr || ran.stdout || `exit ${ran.exitCode}`);
    return { ...ran, stderr: stderr.trimEnd() };
  }

  #outOfReach(complaint: string): OutOfReach {
    const why = complaint.trim().slice(-MAX_COMPLAINT_LENGTH);
    return new OutOfReach(`The workspace ${this.workspace} does not answer: ${why}`);
  }
}

/** As `env` takes them. They show in process lists, so they must hold no secret. */
export function assignments(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
}

function filesOf(machine: Machine): Files {
  const holds = async (...test: string[]): Promise<boolean> =>
    (await machine.run(['test', ...test])).exitCode === 0;
  const change = async (argv: string[], input?: string): Promise<void> => {
    const { exitCode, stderr } = await machine.run(argv, { input });
    if (exitCode === 0) return;
    throw new Error(`In the workspace ${machine.workspace}: ${stderr.slice(-MAX_COMPLAINT_LENGTH)}`);
  };
  return {
    exists: (path) => holds('-e', path),
    isFolder: (path) => holds('-d', path),
    async list(folder) {
      return (await machine.run(['ls', '-A', '--', folder])).stdout.split('\n').filter(Boolean);
    },
    async read(path, maxBytes) {
      const { exitCode, stdout } = await machine.run(['sh', '-c', READ, 'sh', path, String(maxBytes)]);
      return exitCode === 0 ? Buffer.from(stdout, 'base64').subarray(0, maxBytes) : undefined;
    },
    makeFolder: (path) => change(['mkdir', '-p', '--', path]),
    write: (path, content) => change(['sh', '-c', WRITE, 'sh', path], content),
    remove: (path) => change(['rm', '-rf', '--', path]),
  };
}
