import type { Capture } from '../tmux/capture.ts';
import { type Listing, type PaneRow, parsePaneRow } from '../tmux/listing.ts';

/* Whoever runs the far side can make it say anything. These keep what that costs the relay within bounds. */

const MAX_PANES = 200;
const MAX_CLIENTS = 200;
/** A path may have 4096 bytes. */
const MAX_ROW_LENGTH = 8192;
const MAX_COLS = 2000;
const MAX_ROWS = 1000;
/** About 50 MB of terminal models: 200 panes of 250 by 80. */
const MAX_CELLS = 4_000_000;
const PANE_KEY = /^\d{1,12}-\d{1,12}-%\d{1,12}$/;

export function admitListing({ rows, clients }: Listing): void {
  // A linked window is listed once for each of its sessions.
  if (rows.length > 10 * MAX_PANES || clients.length > MAX_CLIENTS) throw tooMany();
  if (rows.some((line) => line.length > MAX_ROW_LENGTH)) throw new Error("a pane's names are too long");
  const panes = new Map(rows.map(parsePaneRow).map((row) => [row.key, admitRow(row)]));
  if (panes.size > MAX_PANES) throw tooMany();
  const cells = [...panes.values()].reduce((sum, row) => sum + row.cols * row.rows, 0);
  if (cells > MAX_CELLS) throw new Error(`its panes have more than ${MAX_CELLS} cells in all`);
}

export function admitCapture({ row, pane, clients, plainRows, snapshot, historyRows = 0 }: Capture): void {
  admitRow(row);
  const isSound =
    plainRows.length === row.rows &&
    clients.length <= MAX_CLIENTS &&
    JSON.stringify(row).length <= 2 * MAX_ROW_LENGTH &&
    (snapshot?.history.length ?? 0) <= historyRows + row.rows &&
    Object.values(pane).every(Number.isSafeInteger);
  if (!isSound) throw new Error(`tmux gave a screen of ${row.id} that Beckon cannot read`);
}

function admitRow(row: PaneRow): PaneRow {
  const { key, pid, cols, rows, windowIndex, exitCode = 0 } = row;
  if (!PANE_KEY.test(key) || ![pid, cols, rows, windowIndex, exitCode].every(Number.isSafeInteger))
    throw new Error('tmux listed a pane in a form that Beckon cannot read');
  if (cols < 1 || rows < 1 || cols > MAX_COLS || rows > MAX_ROWS)
    throw new Error(`${row.id} is ${cols} by ${rows}, and a pane may be ${MAX_COLS} by ${MAX_ROWS}`);
  return row;
}

function tooMany(): Error {
  return new Error(`it has more than ${MAX_PANES} panes or clients`);
}
