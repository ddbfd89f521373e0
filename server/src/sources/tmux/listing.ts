import { oneLine } from './quote.ts';
import { type Command, DIVIDE, sections, type Tmux, TmuxError } from './tmux.ts';

/** Names a pane among all that a socket ever had: pane ids start again with each server. */
export const PANE_KEY = '#{pid}-#{start_time}-#{pane_id}';

const text = (value: string): string => value;
const flag = (value: string): boolean => value === '1';
const optionalNumber = (value: string): number | undefined => (value === '' ? undefined : Number(value));

/** What is asked of every pane once a second. Each variable costs tmux time, so there are no spare ones. */
const FIELDS = {
  key: [PANE_KEY, text],
  pid: ['#{pane_pid}', Number],
  tty: ['#{pane_tty}', text],
  cols: ['#{pane_width}', Number],
  rows: ['#{pane_height}', Number],
  dead: ['#{pane_dead}', flag],
  exitCode: ['#{pane_dead_status}', optionalNumber],
  piped: ['#{pane_pipe}', flag],
  windowId: ['#{window_id}', text],
  windowIndex: ['#{window_index}', Number],
  /** In whole seconds. */
  windowActiveAt: ['#{window_activity}', Number],
  option: [oneLine('@beckon'), text],
  session: ['#{session_name}', text],
  window: [oneLine('window_name'), text],
  command: [oneLine('pane_current_command'), text],
  cwd: [oneLine('pane_current_path'), text],
  // A pane's title is the host's name until a program sets one.
  title: ['#{?#{==:#{pane_title},#{host}},,#{pane_title}}', text],
} as const;

export type PaneRow = { readonly [Name in keyof typeof FIELDS]: ReturnType<(typeof FIELDS)[Name][1]> } & {
  readonly id: string;
};

const FIELD_LIST = Object.entries(FIELDS);
export const PANE_FORMAT = FIELD_LIST.map(([, [format]]) => format).join('\t');

export interface Client {
  readonly paneId: string;
  readonly windowId: string;
  readonly synchronized: boolean;
  /** The last moment of the second in which it last sent a key. */
  readonly activeAt: number;
}

/** Another machine's clock is known only to a second or so. */
const CLOCK_SLACK_MS = 2000;

export const LIST_CLIENTS: Command = [
  'list-clients',
  '-F',
  '#{pane_id} #{window_id} #{pane_synchronized} #{client_activity}',
];

export interface Listing {
  /** One for each session that a pane is in: a linked window is in several. */
  readonly rows: readonly string[];
  readonly clients: readonly Client[];
}

/** Gives undefined when no server runs. */
export async function listPanes(tmux: Tmux): Promise<Listing | undefined> {
  try {
    const [rows = [], clients = []] = sections(
      await tmux.run([['list-panes', '-a', '-F', PANE_FORMAT], DIVIDE, LIST_CLIENTS]),
    );
    return { rows, clients: clients.map((line) => parseClient(line, tmux.clockAheadMs)) };
  } catch (error) {
    if (error instanceof TmuxError && error.kind === 'no_server') return undefined;
    // A server without sessions has nothing to take for a target.
    if (error instanceof TmuxError && error.kind === 'no_pane') return { rows: [], clients: [] };
    throw error;
  }
}

/** Throws on a row that it cannot read: to pass over it would make the pane look closed. */
export function parsePaneRow(line: string): PaneRow {
  const values = line.split('\t');
  const id = /^\d+-\d+-(%\d+)$/.exec(values[0] ?? '')?.[1];
  if (values.length !== FIELD_LIST.length || id === undefined) {
    throw new Error(
      `tmux listed a pane in a form that Beckon cannot read: ${JSON.stringify(line.slice(0, 80))}`,
    );
  }
  const fields = FIELD_LIST.map(([name, [, parse]], index) => [name, parse(values[index] ?? '')]);
  return { ...Object.fromEntries(fields), id } as PaneRow;
}

export function parseClient(line: string, clockAheadMs = 0): Client {
  const [paneId = '', windowId = '', synchronized, seconds] = line.split(' ');
  const pressedAt = Number(seconds) * 1000 - clockAheadMs;
  // After the clock was set back, an old key would hold up every reply until the clock had caught up.
  const activeAt = pressedAt <= Date.now() + CLOCK_SLACK_MS ? pressedAt + 999 : 0;
  return { paneId, windowId, synchronized: synchronized === '1', activeAt };
}

/** When a key from an attached client may last have reached the pane. */
export function deskActivity(row: PaneRow, clients: readonly Client[]): number {
  const reaching = clients.filter(
    (client) => client.paneId === row.id || (client.synchronized && client.windowId === row.windowId),
  );
  return Math.max(0, ...reaching.map((client) => client.activeAt));
}
