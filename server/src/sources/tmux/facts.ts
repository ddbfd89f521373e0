import type { PaneFacts } from '../source.ts';
import { type Client, deskActivity, type PaneRow } from './listing.ts';
import { shellWord } from './quote.ts';

/** The unnamed server, whose panes keep tmux's own ids. */
export const LOCAL_SOURCE = 'local';

export interface ServerAddress {
  readonly name: string;
  readonly socket?: string;
}

export function factsOf(
  { name, socket }: ServerAddress,
  row: PaneRow,
  clients: readonly Client[],
): PaneFacts {
  const program = socket === undefined ? 'tmux' : `tmux -S ${shellWord(socket)}`;
  return {
    instance: row.key,
    paneId: name === LOCAL_SOURCE ? row.id : `${name}:${row.id}`,
    session: row.session,
    window: row.window,
    windowIndex: row.windowIndex,
    title: row.title,
    cwd: row.cwd,
    command: row.command,
    attach: `${program} attach -t ${row.id}`,
    pid: row.pid,
    desk: { kind: 'tmux', socket, pane: row.id },
    cols: row.cols,
    rows: row.rows,
    dead: row.dead,
    exitCode: row.exitCode,
    deskActiveAt: deskActivity(row, clients),
  };
}
