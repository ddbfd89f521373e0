import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { PaneHandle } from '../support/pane-handle.ts';
import { ROOT, World } from '../support/world.ts';

export const SIZE = { cols: 120, rows: 40 };

export interface Asker {
  readonly pane: PaneHandle;
  readonly session: string;
  /** Makes it print a question that holds the time. */
  ask(): void;
}

/** A world whose tmux server is its private default one, since the peer watches no other. */
export class Scene extends World {
  override readonly socket = join(this.dir, `tmux-${process.getuid?.()}`, 'default');
  readonly askers: Asker[] = [];

  static async with(count: number): Promise<Scene> {
    const scene = new Scene();
    mkdirSync(dirname(scene.socket), { mode: 0o700 });
    for (let index = 0; index < count; index++) {
      const session = `ask${index}`;
      const pane = await scene.open(`exec perl '${join(ROOT, 'e2e/bench/asker.pl')}' line`, {
        ...SIZE,
        session,
      });
      const pid = await scene.pidOf(pane);
      scene.askers.push({ pane, session, ask: () => process.kill(pid, 'SIGUSR1') });
    }
    return scene;
  }

  async pidOf(pane: PaneHandle): Promise<number> {
    return Number(await this.tmux('display', '-p', '-t', pane.id, '#{pane_pid}'));
  }

  /** The tmux server, and the programs in its panes, whose cost is not a watcher's. */
  async processes(): Promise<{ server: number; programs: number[] }> {
    const programs = (await this.tmux('list-panes', '-a', '-F', '#{pane_pid}')).split('\n').map(Number);
    return { server: Number(await this.tmux('display', '-p', '#{pid}')), programs };
  }
}
