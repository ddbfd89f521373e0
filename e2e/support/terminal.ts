import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type IPty, spawn } from '@lydell/node-pty';
import headless from '@xterm/headless';
import type { PaneHandle } from './pane-handle.ts';
import { until, type World } from './world.ts';

interface TabOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

/** A terminal's tab at the desk, outside tmux. */
export class Tab {
  /** All that was printed. */
  output = '';
  readonly ended: Promise<{ exitCode: number; signal?: number }>;
  readonly pty: IPty;
  readonly terminal = new headless.Terminal({ cols: 100, rows: 30, allowProposedApi: true });

  constructor(
    world: World,
    [program = '', ...words]: string[],
    { cwd = world.dir, env = {} }: TabOptions = {},
  ) {
    this.pty = spawn(program, words, { cols: 100, rows: 30, cwd, env: { ...world.env, ...env } });
    this.pty.onData((text) => {
      this.output += text;
      this.terminal.write(text);
    });
    this.terminal.onData((answer) => this.pty.write(answer));
    let hasEnded = false;
    this.ended = new Promise((resolve) => this.pty.onExit(resolve));
    void this.ended.then(() => {
      hasEnded = true;
    });
    world.cleanUps.push(() => {
      if (!hasEnded) this.pty.kill('SIGKILL');
      return this.ended;
    });
  }

  type(keys: string): void {
    this.pty.write(keys);
  }

  /** `type` would spin while the terminal is full, and so never read the output that holds the program up. */
  async paste(bytes: Buffer): Promise<void> {
    for (let at = 0; at < bytes.length; await sleep(1)) {
      try {
        at += writeSync(this.pty.fd, bytes, at);
      } catch (error) {
        if (error.code !== 'EAGAIN') throw error;
      }
    }
  }

  shows(text: string | RegExp, timeoutMs?: number): Promise<unknown> {
    const probe = () => {
      if (typeof text === 'string' ? this.output.includes(text) : text.test(this.output)) return true;
      throw new Error(`the tab shows ${JSON.stringify(this.output.slice(-1000))}`);
    };
    return until(String(text), probe, timeoutMs);
  }
}

export function beckonRun(world: World, ...command: string[]): string[] {
  return [process.execPath, world.bin, 'run', '--', ...command];
}

/** Runs a bash script under `beckon run`, in a tab of its own. */
export function runInTab(world: World, script: string, options?: TabOptions): { tab: Tab; pane: PaneHandle } {
  const file = world.write(`tab-${world.cleanUps.length}.sh`, script);
  const tab = new Tab(world, beckonRun(world, 'bash', file), options);
  return { tab, pane: world.pane(`terminal:%${tab.pty.pid}`) };
}

/** The newest session of `beckon run`, for one that a shell has started. */
export async function newestSession(world: World): Promise<PaneHandle> {
  const find = async () =>
    (await world.api('GET', '/panes')).body.findLast(({ source }) => source === 'terminal');
  return world.pane((await until('a session', find)).uid);
}
