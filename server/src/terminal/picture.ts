import type { Xterm } from './xterm.ts';

/** A screen as plain data: what tmux captures, and what is stored. */
export interface Picture {
  readonly cols: number;
  /** With SGR colour, which may carry on from row to row. */
  readonly rows: readonly string[];
  /** For each row, whether it continues the one above. */
  readonly wrapped?: readonly boolean[];
  readonly cursor: { readonly x: number; readonly y: number; readonly visible: boolean };
  readonly alternate: boolean;
  /** Where the program saved its cursor, and the SGR parameters saved with it. */
  readonly saved?: SavedCursor;
}

interface SavedCursor {
  readonly x: number;
  readonly y: number;
  readonly pen: string;
}

/** Abandons any sequence under way, then resets the terminal. */
export const FULL_RESET = '\x18\x1bc';

/** tmux captures line-drawing characters as letters between shift-out and shift-in. */
export const LINE_DRAWING_AS_G1 = '\x1b)0';

/** Draws on the active screen, which must be blank and of the picture's size. */
export function paint(xterm: Xterm, { rows, wrapped, cursor, saved }: Picture): void {
  // Without autowrap a row that tmux and xterm.js measure differently cannot push the others down.
  const drawn = rows.map((row, y) => (row === '' ? '' : `\x1b[${y + 1}H${row}`)).join('');
  xterm.write(
    `${LINE_DRAWING_AS_G1}\x1b[?7l${drawn}\x0f\x1b[0m\x1b[?7h\x1b[?25${cursor.visible ? 'h' : 'l'}`,
  );

  const buffer = xterm.active;
  for (const y of rows.keys()) {
    const line = buffer.lines.get(buffer.ybase + y);
    if (line) line.isWrapped = wrapped?.[y] ?? false;
  }
  if (saved) {
    xterm.write(`\x1b[${saved.pen}m\x1b7\x1b[0m`);
    buffer.savedX = saved.x;
    buffer.savedY = saved.y;
  }
  // Set directly, since no sequence can put the cursor past the last column, where a full row leaves it.
  buffer.x = Math.min(cursor.x, xterm.terminal.cols);
  buffer.y = Math.min(cursor.y, xterm.terminal.rows - 1);
}
