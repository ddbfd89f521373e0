import { delimiter, join } from 'node:path';
import { Tab } from './terminal.ts';
import { until, type World } from './world.ts';

/** A person's tmux client, in a tab of its own. */
export async function attachClient(world: World, session = 'hold'): Promise<Tab> {
  const tab = new Tab(world, ['tmux', '-S', world.socket, 'attach', '-t', session]);
  const pids = async () => (await world.tmux('list-clients', '-F', '#{client_pid}')).split('\n');
  await until('the client', async () => (await pids()).includes(String(tab.pty.pid)));
  return tab;
}

/** The pane that each client shows, in the order in which they attached. */
export async function shownPanes(world: World): Promise<string[]> {
  return (await world.tmux('list-clients', '-F', '#{pane_id}')).split('\n');
}

/** Puts a program of the desktop on PATH. It records its arguments, and then runs `script`. */
export function standIn(world: World, name: string, script = '') {
  const record = `printf '%s\\0' "$@" > '${join(world.dir, `${name}.args`)}'`;
  world.write(`desktop/${name}`, `#!/bin/sh\n${record}\n${script}\n`, 0o755);
  const folder = join(world.dir, 'desktop');
  if (!world.env.PATH?.startsWith(folder)) world.env.PATH = folder + delimiter + world.env.PATH;
  return () => world.read(`${name}.args`).split('\0').slice(0, -1);
}
