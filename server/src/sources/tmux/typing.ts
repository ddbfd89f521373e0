import { randomUUID } from 'node:crypto';
import type { RowRange } from '../../detect/reading.ts';
import type { Keystroke } from '../../replies/plans/step.ts';
import { bytesOfKey } from '../key-bytes.ts';
import type { TypingGuard } from '../source.ts';
import type { Capture } from './capture.ts';
import { PANE_KEY } from './listing.ts';
import { allOf, equals, formatLiteral, tmuxWord } from './quote.ts';
import type { Command, Tmux } from './tmux.ts';

/*
 * Everything is pasted, keys too. Unlike send-keys, a paste goes to the one pane when panes are synchronized,
 * and past copy mode, so no option has to be touched. A key is a line feed in the buffer, pasted with the key's
 * bytes as the separator: newer versions of tmux escape control characters in a buffer, but not in that.
 */

/** tmux refuses a command line of about 16 kB. Rows past this were still compared a moment before. */
const MAX_GUARD_BYTES = 9000;

/** Checks and types in one tmux command. Gives whether it typed. */
export async function typeGuarded(
  tmux: Tmux,
  capture: Capture,
  keystrokes: readonly Keystroke[],
  guard: TypingGuard,
): Promise<boolean> {
  const { id } = capture.row;
  const buffer = `beckon-${randomUUID()}`;
  // The longest text, which may be a secret, goes through a pipe and stays off the command line.
  const [piped] = keystrokes
    .filter((stroke) => textOf(stroke))
    .sort((a, b) => textOf(b).length - textOf(a).length);
  const text = piped ? textOf(piped) : '';

  const typing = keystrokes.flatMap((stroke) => {
    const paste = `paste-buffer -t ${id} ${'paste' in stroke ? '-p' : ''}`;
    // In copy mode tmux would leave the brackets out.
    const prepare = 'paste' in stroke ? [`copy-mode -q -t ${id}`] : [];
    if (stroke === piped) return [...prepare, `${paste} -r -b ${buffer}`];
    const bytes = tmuxWord(
      'key' in stroke ? bytesOfKey(stroke.key, Boolean(capture.pane.applicationCursorKeys)) : textOf(stroke),
    );
    return [...prepare, `set-buffer -b ${buffer}-key "\\n"`, `${paste} -d -b ${buffer}-key -s ${bytes}`];
  });
  const cleanUp = text === '' ? [] : [`delete-buffer -b ${buffer}`];
  const check: Command = [
    'if-shell',
    '-F',
    '-t',
    id,
    guardFormat(capture, guard),
    [...typing, ...cleanUp, 'display-message -p SENT'].join(' ; '),
    [...cleanUp, 'display-message -p STALE'].join(' ; '),
  ];
  const load: Command = ['load-buffer', '-b', buffer, '-'];
  const said = await tmux.run(text === '' ? [check] : [load, check], text || undefined, { perishable: true });
  return said.trim() === 'SENT';
}

function textOf(stroke: Keystroke): string {
  if ('key' in stroke) return '';
  return 'text' in stroke ? stroke.text : stroke.paste;
}

/** An answered question may still be on screen, so the position and the cursor count as much as the words. */
export function guardFormat({ row, pane, plainRows }: Capture, { rows }: TypingGuard): string {
  // Pasting into a dead pane crashes tmux 3.3a.
  const samePane = [
    equals(`${PANE_KEY} #{pane_pid} #{pane_dead} #{pane_input_off}`, `${row.key} ${row.pid} 0 0`),
    equals('#{pane_current_command}', row.command),
  ];
  if (!rows) return allOf(samePane);

  const place = '#{pane_width} #{pane_height} #{alternate_on} #{history_size} #{cursor_x} #{cursor_y}';
  const samePlace = equals(
    place,
    [row.cols, row.rows, pane.alternate, pane.historySize, pane.cursorX, pane.cursorY].join(' '),
  );
  return allOf([...samePane, samePlace, ...rowConditions(plainRows, rows)]);
}

function rowConditions(plainRows: readonly string[], ranges: readonly RowRange[]): string[] {
  const rows = plainRows.map((row) => row.replace(/[ \t]+$/, ''));
  // From the bottom up, so that the question and its options come before a long diff.
  const wanted = new Set(
    ranges.flatMap(({ top, bottom }) => rows.slice(Math.max(top, 0), bottom + 1).reverse()),
  );
  const conditions: string[] = [];
  let bytes = 0;
  for (const text of wanted) {
    if (text === '') continue;
    // The search gives the first row that matches, counted from 1.
    const condition = equals(`#{C/r:^${formatLiteral(rowPattern(text))}$}`, rows.indexOf(text) + 1);
    bytes += Buffer.byteLength(condition) + '#{&&:,}'.length;
    if (bytes > MAX_GUARD_BYTES) break;
    conditions.push(condition);
  }
  return conditions;
}

/** A rule across the screen would use up the guard's room, so a long run of one character is counted. */
function rowPattern(text: string): string {
  const literal = (piece: string): string => piece.replace(/[$()*+.?[\\^{|]/g, '\\$&');
  const pieces = text.match(/(.)\1{7,249}|./gsu) ?? [];
  return pieces
    .map((piece) => {
      const characters = [...piece];
      return characters.length === 1
        ? literal(piece)
        : `(${literal(characters[0] ?? '')}){${characters.length}}`;
    })
    .join('');
}
