import type { TerminalState } from '../../terminal/emulator.ts';
import type { Picture } from '../../terminal/picture.ts';
import type { Snapshot } from '../../terminal/snapshot.ts';
import {
  type Client,
  LIST_CLIENTS,
  PANE_FORMAT,
  type PaneRow,
  parseClient,
  parsePaneRow,
} from './listing.ts';
import { type Command, DIVIDE, sections, type Tmux, TmuxError } from './tmux.ts';

const STATE_FIELDS = {
  cursorX: 'cursor_x',
  cursorY: 'cursor_y',
  cursorVisible: 'cursor_flag',
  alternate: 'alternate_on',
  savedX: 'alternate_saved_x',
  savedY: 'alternate_saved_y',
  regionTop: 'scroll_region_upper',
  regionBottom: 'scroll_region_lower',
  autowrap: 'wrap_flag',
  applicationCursorKeys: 'keypad_cursor_flag',
  inputOff: 'pane_input_off',
  historySize: 'history_size',
  historyLimit: 'history_limit',
  windowPanes: 'window_panes',
} as const;

export type PaneState = Readonly<Record<keyof typeof STATE_FIELDS, number>>;

const STATE_FORMAT = Object.values(STATE_FIELDS)
  .map((variable) => `#{${variable}}`)
  .join(' ');

/** When its history is full, tmux drops a tenth of it. */
const FULL_HISTORY = 0.9;

/** Colour, links and the switches to line drawing: all that `capture-pane -e` adds. */
const ESCAPES = /\x1b\[[0-9;:]*m|\x1b\]8;[^\x1b]*\x1b\\|[\x0e\x0f]/g;

export interface Capture {
  /** No output before this moment, by the server's clock, is missing from it. */
  readonly at: number;
  readonly historyRows?: number;
  readonly row: PaneRow;
  readonly pane: PaneState;
  readonly clients: readonly Client[];
  readonly terminal: TerminalState;
  /** The rows as tmux's own search sees them. */
  readonly plainRows: readonly string[];
  /** Only if history was asked for. */
  readonly snapshot?: Snapshot;
}

export interface CaptureOptions {
  readonly historyRows?: number;
  /** Runs right after the capture, with no output of the pane between the two. */
  readonly also?: Command;
}

/** Gives undefined if the pane is gone, or its id now belongs to another server's pane. */
export async function capturePane(
  tmux: Tmux,
  { id, key }: PaneRow,
  { historyRows, also }: CaptureOptions = {},
): Promise<Capture | undefined> {
  const capture = (...flags: string[]): Command => ['capture-pane', '-p', '-t', id, ...flags];
  const parts: Command[] = [
    ['display-message', '-p', '-t', id, `${STATE_FORMAT}\n${PANE_FORMAT}`],
    capture('-e', '-N'),
    capture('-J'),
    LIST_CLIENTS,
  ];
  if (historyRows !== undefined) {
    parts.push(capture('-e', '-J', '-S', String(-historyRows)), capture('-e', '-N', '-a', '-q'));
  }
  const commands = [...parts.flatMap((part) => [part, DIVIDE]), ...(also ? [also] : [])];

  const at = Date.now() + tmux.clockAheadMs;
  const output = await tmux.run(commands).catch((error: unknown) => {
    if (error instanceof TmuxError && error.kind !== 'other') return undefined;
    throw error;
  });
  if (output === undefined) return undefined;
  const [[stateLine = '', rowLine = ''] = [], rows = [], joined = [], clients = [], whole = [], saved = []] =
    sections(output);
  const row = parsePaneRow(rowLine);
  if (row.key !== key) return undefined;

  const pane = parseState(stateLine);
  const plainRows = rows.map(plain);
  const picture: Picture = {
    cols: row.cols,
    rows,
    wrapped: findWraps(plainRows, joined),
    cursor: { x: pane.cursorX, y: pane.cursorY, visible: pane.cursorVisible === 1 },
    alternate: pane.alternate === 1,
  };
  const modes = {
    region: [pane.regionTop, pane.regionBottom],
    autowrap: pane.autowrap === 1,
    pen: '',
  } as const;
  const found = {
    at,
    historyRows,
    row,
    pane,
    clients: clients.map((line) => parseClient(line, tmux.clockAheadMs)),
    terminal: { picture, modes },
    plainRows,
  };
  if (historyRows === undefined) return found;
  return { ...found, snapshot: snapshotOf(found, { whole, joined, saved, historyRows }) };
}

function snapshotOf(
  { pane, terminal: { picture, modes } }: Capture,
  {
    whole,
    joined,
    saved,
    historyRows,
  }: { whole: string[]; joined: string[]; saved: string[]; historyRows: number },
): Snapshot {
  const history = whole.slice(0, whole.length - joined.length);
  const first = whole[history.length] ?? '';
  const straddles = !picture.alternate && plain(first).length > (joined[0] ?? '').length;
  const savedCursor = { x: Math.min(pane.savedX, picture.cols), y: pane.savedY, visible: true };
  const savedRows = picture.rows.map((_, y) => saved[y] ?? '');
  const isFull = pane.historySize >= pane.historyLimit * FULL_HISTORY && pane.historySize > 0;
  return {
    picture: { ...picture, wrapped: picture.wrapped?.with(0, straddles) },
    beneath: picture.alternate
      ? {
          cols: picture.cols,
          rows: savedRows,
          cursor: savedCursor,
          alternate: false,
          saved: { ...savedCursor, pen: '' },
        }
      : undefined,
    modes,
    history,
    straddling: straddles ? first : undefined,
    depth: pane.historySize > historyRows ? 'shallow' : isFull ? 'rest_lost' : 'all',
  };
}

/** tmux does not say which rows are wrapped, but `-J` joins them. */
export function findWraps(rows: readonly string[], joined: readonly string[]): boolean[] {
  let next = 0;
  let rest = '';
  return rows.map((row) => {
    const wrapped = rest !== '';
    const line = wrapped ? rest : (joined[next++] ?? '');
    // A wide character that did not fit leaves a blank cell, which the joined line may lack.
    const start = [row, row.slice(0, -1)].find((text) => text !== '' && line.startsWith(text));
    rest = start === undefined || row.length >= line.length ? '' : line.slice(start.length);
    return wrapped;
  });
}

function parseState(line: string): PaneState {
  const values = line.split(' ').map(Number);
  return Object.fromEntries(
    Object.keys(STATE_FIELDS).map((name, index) => [name, values[index] ?? 0]),
  ) as PaneState;
}

function plain(row: string): string {
  return row.replace(ESCAPES, '');
}
