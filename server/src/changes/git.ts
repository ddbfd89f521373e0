import { type Machine, NOT_FOUND, OutOfReach, type Ran, type RunOptions } from '../machines/machine.ts';

/** Inherited from a hook or a script, these would point git at another repository. */
const FOREIGN = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export class GitError extends Error {}

/** Runs git in one folder, on the machine that has it. It never asks anything, and speaks English. */
export class Git {
  readonly env: NodeJS.ProcessEnv;

  constructor(
    readonly cwd: string,
    readonly machine: Machine,
    extra: NodeJS.ProcessEnv = {},
  ) {
    const own = Object.entries(machine.env).filter(([name]) => !FOREIGN.test(name));
    const quiet = { GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', GIT_EDITOR: 'true', LANGUAGE: 'C' };
    this.env = { ...Object.fromEntries(own), ...quiet, ...extra };
  }

  in(cwd: string): Git {
    return new Git(cwd, this.machine);
  }

  with(variables: NodeJS.ProcessEnv): Git {
    return new Git(this.cwd, this.machine, { ...this.env, ...variables });
  }

  /** Gives its output, less the last line end. Throws if it fails. */
  async run(...args: string[]): Promise<string> {
    return outputOf(`git ${args[0]}`, await this.attempt(...args));
  }

  /** Gives its output, or nothing if it fails. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(...args);
    return exitCode === 0 ? stdout : undefined;
  }

  /** Throws only if git did not run to its end. */
  attempt(...args: string[]): Promise<Ran> {
    return this.#execute(['git', '-C', this.cwd, ...args]);
  }

  /** As `run`, for a shell script of git commands. In a workspace each command of its own costs a round trip. */
  async script(script: string, words: readonly string[] = [], options?: RunOptions): Promise<string> {
    const argv = ['sh', '-c', `cd "$0" || exit\n${script}`, this.cwd, ...words];
    return outputOf('git', await this.#execute(argv, options));
  }

  async #execute(argv: readonly string[], options?: RunOptions): Promise<Ran> {
    const ran = await this.machine.run(argv, { ...options, env: this.env }).catch((error: Error) => {
      throw error instanceof OutOfReach ? error : new GitError(error.message);
    });
    if (ran.exitCode === NOT_FOUND) throw new GitError('git is not installed, or not on PATH.');
    return ran;
  }
}

function outputOf(command: string, { exitCode, stdout, stderr }: Ran): string {
  if (exitCode !== 0) throw new GitError(`${command}: ${stderr.trim().slice(-1000) || `exit ${exitCode}`}`);
  return stdout;
}
