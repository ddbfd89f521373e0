import { readlink } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Session, State } from '@beckon/shared/sdk/index';
import * as vscode from 'vscode';
import { type AgentCommand, agentIn } from './command-line.ts';
import type { BeckonApi } from './sdk.ts';
import { lookForAgent } from './terminal-processes.ts';

/** Who started a command that ends sooner has seen it end. */
const LOOK_EVERY_MS = 1000;
/** A working agent moves its spinner several times a second. */
const QUIET_MS = 5000;
const TAIL_LENGTH = 16_000;
const LAST_LINES = 8;
/** A shell's codes for Ctrl-C, and for Ctrl-Z on macOS and on Linux. */
const STOPPED_BY_HAND = [130, 146, 148];

const WORDS = {
  WORKING: "Printing in the editor's terminal",
  PENDING: "Quiet in the editor's terminal. With Beckon's shim its questions would show here.",
} satisfies Partial<Record<State, string>>;

/** Reports the agents that are started in this window's terminals. */
export class AgentRuns {
  readonly #sdk: BeckonApi;
  readonly #runs = new Map<vscode.Terminal, AgentRun>();

  constructor(sdk: BeckonApi) {
    this.#sdk = sdk;
  }

  follow(): vscode.Disposable[] {
    return [
      vscode.window.onDidStartTerminalShellExecution(({ terminal, execution }) => {
        void this.#end(terminal);
        const agents = vscode.workspace.getConfiguration('beckon').get<string[]>('agents', []);
        const command = agentIn(execution.commandLine.value, agents);
        if (command) this.#runs.set(terminal, new AgentRun(this.#sdk, terminal, execution, command));
      }),
      vscode.window.onDidEndTerminalShellExecution(({ terminal, exitCode }) => this.#end(terminal, exitCode)),
      vscode.window.onDidCloseTerminal((terminal) => this.#end(terminal)),
    ];
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#runs.keys()].map((terminal) => this.#end(terminal)));
  }

  async #end(terminal: vscode.Terminal, exitCode?: number): Promise<void> {
    const run = this.#runs.get(terminal);
    this.#runs.delete(terminal);
    await run?.end(exitCode);
  }
}

class AgentRun {
  #session: Session | undefined;
  #state: keyof typeof WORDS = 'WORKING';
  #tail = '';
  #hasEnded = false;
  readonly #reading: Promise<void>;
  readonly #quiet = setTimeout(() => this.#report('PENDING'), QUIET_MS);

  constructor(
    sdk: BeckonApi,
    terminal: vscode.Terminal,
    execution: vscode.TerminalShellExecution,
    command: AgentCommand,
  ) {
    this.#reading = this.#read(execution).catch(console.error);
    this.#begin(sdk, terminal, execution, command).catch(console.error);
  }

  async end(exitCode: number | undefined): Promise<void> {
    this.#hasEnded = true;
    clearTimeout(this.#quiet);
    if (exitCode === undefined || STOPPED_BY_HAND.includes(exitCode))
      return void (await this.#session?.end({ quiet: true }));
    // The last output may come after the end.
    await Promise.race([this.#reading, sleep(LOOK_EVERY_MS)]);
    const quiet = exitCode === 0 && vscode.window.state.active;
    await this.#session?.end({ exitCode, lastLines: lastLinesOf(this.#tail), quiet });
  }

  async #begin(
    sdk: BeckonApi,
    terminal: vscode.Terminal,
    { cwd }: vscode.TerminalShellExecution,
    command: AgentCommand,
  ): Promise<void> {
    const shell = await terminal.processId;
    if (!shell || !(await this.#isUnreported(shell, command))) return;
    // The command line may have begun with `cd`, which only Linux tells of.
    const repoPath = await readlink(`/proc/${shell}/cwd`).catch(() => cwd?.fsPath);
    if (this.#hasEnded) return;
    const meta = { deskPid: shell, editor: vscode.env.appName };
    this.#session = new sdk.Session({ agent: command.agent, repoPath, meta });
    this.#report(this.#state);
  }

  async #isUnreported(shell: number, { agent, isFirst }: AgentCommand): Promise<boolean> {
    for (await sleep(LOOK_EVERY_MS); !this.#hasEnded; await sleep(LOOK_EVERY_MS)) {
      const finding = await lookForAgent(shell, agent);
      if (finding === 'elsewhere') return false;
      // An alias may run the agent under another name.
      if (finding === 'running' || (finding === 'absent' && isFirst)) return true;
    }
    return false;
  }

  async #read(execution: vscode.TerminalShellExecution): Promise<void> {
    for await (const output of execution.read()) {
      this.#tail += output;
      // Cut at a line's start: half a key would no longer be known as one, and masked.
      if (this.#tail.length > TAIL_LENGTH)
        this.#tail = this.#tail.slice(-TAIL_LENGTH / 2).replace(/^[^\n]*/, '');
      if (this.#hasEnded) continue;
      this.#quiet.refresh();
      if (this.#state !== 'WORKING') this.#report('WORKING');
    }
  }

  #report(state: keyof typeof WORDS): void {
    this.#state = state;
    this.#session?.report(state, WORDS[state]).catch(console.error);
  }
}

function lastLinesOf(output: string): string[] {
  const withoutTitles = output.replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, '');
  const lines = stripVTControlCharacters(withoutTitles).split(/\r*\n/);
  // A carriage return starts its line again.
  const shown = lines.map((line) => line.split('\r').findLast(Boolean)?.trimEnd() ?? '');
  return shown.filter(Boolean).slice(-LAST_LINES);
}
