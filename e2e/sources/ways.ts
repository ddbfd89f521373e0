import { renameSync } from 'node:fs';
import { Session } from '@beckon/shared/sdk/index';
import { FarSide } from '../support/far-side.ts';
import type { PaneHandle } from '../support/pane-handle.ts';
import { runInTab } from '../support/terminal.ts';
import { sh, type World } from '../support/world.ts';

export interface Question {
  type: 'text' | 'choice' | 'confirm';
  prompt: string;
  options?: string[];
}

/** A program that reaches the relay through one source, and does as the test says. */
export interface Program {
  readonly pane: PaneHandle;
  /** In place of any question that is open. */
  ask(question: Question): unknown;
  /** Goes on without an answer, and says so. */
  say(line: string): unknown;
  exit(code: number): unknown;
  /** Each as a marker's answer is typed: the text, the option's number, or yes or no. */
  answers(): string[];
}

/** It reads in a process of its own, since `read -t` loses what it has read when its time is up. */
export const OBEDIENT = `while IFS= read -r answer; do printf '%s\\n' "$answer" >> got; echo taken; done <&0 &
trap "kill $!" EXIT
for ((next = 0; ; next++)); do
  ${sh.await('order$next')}. ./order$next
done`;

export function scripted(world: World, pane: PaneHandle): Program {
  let orders = 0;
  const order = (script: string) => {
    const path = world.write(`order${orders++}.new`, script);
    renameSync(path, path.replace(/\.new$/, ''));
  };
  return {
    pane,
    ask({ type, prompt, options = [] }) {
      const menu =
        options.length > 0 ? ['OPTIONS:', ...options.map((label, index) => `${index + 1}) ${label}`)] : [];
      order(sh.ask(`TYPE: ${type}`, `PROMPT: ${prompt}`, ...menu));
    },
    say: (line) => order(`cat <<'LINE'\n${line}\nLINE`),
    exit: (code) => order(`exit ${code}`),
    answers: () => world.read('got').split('\n').slice(0, -1),
  };
}

async function reporting(world: World): Promise<Program> {
  const session = new Session({ home: world.home, repoPath: world.dir });
  world.cleanUps.push(() => session.end());
  await session.report('WORKING');
  const answers: string[] = [];
  let open = new AbortController();
  return {
    pane: world.pane('gateway:%1'),
    ask({ type, prompt, options = [] }) {
      open.abort();
      open = new AbortController();
      const keep = (answer: string | boolean) => {
        if (typeof answer === 'boolean') answers.push(answer ? 'yes' : 'no');
        else answers.push(type === 'choice' ? String(options.indexOf(answer) + 1) : answer);
      };
      session.ask({ type, prompt, options, signal: open.signal }).then(keep, () => {});
    },
    say(line) {
      open.abort();
      return session.report('WORKING', line);
    },
    exit: (exitCode) => session.end({ exitCode }),
    answers: () => answers,
  };
}

/** With nothing but tmux and BusyBox on the far side, where the system has that. */
async function remote(world: World): Promise<Program> {
  await world.stop();
  const far = await FarSide.start(world, { name: 'remote', busybox: process.platform === 'linux' });
  await world.start();
  return scripted(world, await far.open(OBEDIENT));
}

/** Every way into the relay. Each starts one program, with the relay running. */
export const WAYS: Record<string, (world: World) => Promise<Program>> = {
  local: async (world) => scripted(world, await world.open(OBEDIENT)),
  terminal: async (world) => scripted(world, runInTab(world, OBEDIENT).pane),
  gateway: reporting,
  remote,
};
