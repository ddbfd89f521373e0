// The three watchers that are compared, each with one client connected.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { listenOverSse } from '../support/streams.ts';
import { ROOT, until } from '../support/world.ts';
import type { Asker, Scene } from './scene.ts';

const NOTICE_MS = 30_000;
const PEER_POLL_MS = 20;

export interface Watcher {
  readonly pid: number;
  /** Has the pane ask, and gives the milliseconds until the client knows. */
  time(asker: Asker): Promise<number>;
  stop(): Promise<void>;
}

/** Questions by the time in their words, with when each was heard. */
class Arrivals {
  readonly #heard: { printedAt: number; at: number }[] = [];

  note(text = ''): void {
    const printedAt = Number(/Deploy (\d+)/.exec(text)?.[1]);
    if (printedAt) this.#heard.push({ printedAt, at: Date.now() });
  }

  async time(asker: Asker): Promise<number> {
    const askedAt = Date.now() - 1;
    asker.ask();
    const find = () => this.#heard.find(({ printedAt }) => printedAt >= askedAt);
    const { printedAt, at } = await until('the question', find, NOTICE_MS);
    return at - printedAt;
  }
}

export async function startBeckon(scene: Scene): Promise<Watcher> {
  await scene.start();
  const client = await listenOverSse(scene);
  const arrivals = new Arrivals();
  client.response.on('data', () => {
    for (const event of client.events.splice(0))
      if (event.event === 'pane_update') arrivals.note(event.prompt);
  });
  return {
    pid: scene.relay?.pid ?? 0,
    time: (asker) => arrivals.time(asker),
    async stop() {
      client.response.destroy();
      await scene.stop('SIGINT');
    },
  };
}

export async function startBaseline(scene: Scene): Promise<Watcher> {
  const child = spawn(process.execPath, [join(ROOT, 'e2e/bench/polling-baseline.mjs'), scene.socket], {
    env: scene.env,
  });
  const lines = createInterface(child.stdout);
  const arrivals = new Arrivals();
  await once(lines, 'line');
  lines.on('line', (line) => arrivals.note(line));
  return { pid: child.pid ?? 0, time: (asker) => arrivals.time(asker), stop: () => end(child) };
}

/** agentboard tells only that a pane waits, so its delay counts from the signal that makes the pane ask. */
export async function startPeer(scene: Scene, program: string): Promise<Watcher> {
  const port = await freePort();
  const env = { ...scene.env, PORT: String(port), HOSTNAME: '127.0.0.1' };
  const child = spawn(program, { env, cwd: dirname(dirname(program)), stdio: 'ignore' });
  const sessions = async () => (await fetch(`http://127.0.0.1:${port}/api/sessions`)).json();
  await until(
    'the peer to list the panes',
    async () => (await sessions()).length >= scene.askers.length,
    60_000,
  );
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`).on('error', () => {});
  await once(socket, 'open');

  return {
    pid: child.pid ?? 0,
    async time({ session, ask }) {
      const askedAt = Date.now();
      ask();
      const waits = ({ tmuxWindow, status }) =>
        tmuxWindow.startsWith(`${session}:`) && status === 'permission';
      while (!(await sessions()).some(waits)) {
        if (Date.now() - askedAt > NOTICE_MS) throw new Error('The peer did not notice a question.');
        await sleep(PEER_POLL_MS);
      }
      return Date.now() - askedAt;
    },
    stop() {
      socket.terminate();
      return end(child);
    },
  };
}

async function end(child: ChildProcess): Promise<void> {
  child.kill('SIGKILL');
  await once(child, 'exit');
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
