import { type Blank, continues, markRows, readBlanks, readRow, readScreen, writeBlanks } from './cells.ts';
import { joinLines, renderLine, trimLine, unwrap, withoutBlankEnd } from './lines.ts';
import { FULL_RESET, type Picture, paint } from './picture.ts';
import type { Line, Row, Screen } from './screen.ts';
import { isRestless } from './steady.ts';
import { styleOf } from './style.ts';
import { type HiddenState, Xterm } from './xterm.ts';

/** A longer line is logged in pieces, so that output without line feeds cannot fill the memory. */
export const MAX_LINE_LENGTH = 65_536;

/** Room for the rows that a resize pushes off the screen. */
const REFLOW_ROWS = 10_000;

/** A spinner, and the timer or the dot of the tool that is running. */
const MAX_SPINNING_ROWS = 3;

export interface EmulatorListener {
  /** A line has scrolled off the normal screen. */
  finished(line: Line): void;
  /** The normal screen is about to be cleared, or (`sure` false) its top row is, as a repaint begins. */
  wiping(sure: boolean): void;
}

type Region = readonly [top: number, bottom: number];

/** What a terminal needs, beside its screen, to go on with a stream. */
export interface Modes {
  readonly region: Region;
  readonly regionBeneath?: Region;
  readonly autowrap: boolean;
  readonly pen: string;
}

export interface TerminalState {
  readonly picture: Picture;
  /** The normal screen, while the alternate one hides it. */
  readonly beneath?: Picture;
  readonly modes: Modes;
  /** Only a checkpoint has this. */
  readonly hidden?: HiddenState & {
    readonly homed: boolean;
    readonly blanks: Record<'normal' | 'alt', Blank[]>;
  };
}

/** Turns a pane's output into finished lines and a live screen. */
export class Emulator {
  /** Rows that have left the top of the normal screen. With a row's number, a position that scrolling keeps. */
  scrolled = 0;
  /** The start of the top row's line. */
  carry: Line | undefined;

  readonly #xterm: Xterm;
  readonly #listener: EmulatorListener;
  /** The cursor was sent home, and did not just come by there as a prompt on the top row was redrawn. */
  #homed = false;
  #loading = false;

  constructor(cols: number, rows: number, listener: EmulatorListener) {
    this.#xterm = new Xterm(cols, rows);
    this.#listener = listener;
    this.#xterm.beforeScroll((wraps) => this.#scrolling(wraps));
    this.#watchSequences();
  }

  get cols(): number {
    return this.#xterm.terminal.cols;
  }

  get rows(): number {
    return this.#xterm.terminal.rows;
  }

  get cursorRow(): number {
    return this.#xterm.active.y;
  }

  /** The program has said that it is in the middle of drawing a frame. */
  get midFrame(): boolean {
    return this.#xterm.terminal.modes.synchronizedOutputMode;
  }

  get modes(): Modes {
    const { active, normal, pen, terminal } = this.#xterm;
    return {
      region: [active.scrollTop, active.scrollBottom],
      regionBeneath: [normal.scrollTop, normal.scrollBottom],
      autowrap: terminal.modes.wraparoundMode,
      pen: styleOf(pen.fg, pen.bg).sgr,
    };
  }

  get hidden(): TerminalState['hidden'] {
    const { hiddenState, normal, active, alternate } = this.#xterm;
    const blanks = {
      normal: readBlanks(normal, this.cols),
      alt: alternate ? readBlanks(active, this.cols) : [],
    };
    return { ...hiddenState, homed: this.#homed, blanks };
  }

  /** All that `load` needs to draw one of the two screens again, once `redact` has seen it. */
  picture(of: 'active' | 'normal', redact: (screen: Screen) => Screen = (screen) => screen): Picture {
    const buffer = this.#xterm[of];
    const { cols, rows, cursor, alternate } = redact(readScreen(this.#xterm, buffer, { exact: true }));
    const { savedX, savedY, savedCurAttrData: pen } = buffer;
    const saved = { x: savedX, y: savedY, pen: styleOf(pen.fg, pen.bg).sgr };
    return {
      cols,
      rows: rows.map(renderLine),
      wrapped: rows.map((row) => row.wrapped),
      cursor,
      alternate,
      saved,
    };
  }

  write(text: string): void {
    this.#xterm.write(text);
  }

  screen(): Screen {
    return readScreen(this.#xterm);
  }

  rowMarks(): number[] {
    return markRows(this.#xterm.active, this.rows);
  }

  /** Since `marks` were taken the screen has changed, but only in rows that hold a spinner or a timer. */
  hasOnlySpun(marks: readonly number[]): boolean {
    const { active } = this.#xterm;
    const changed = this.rowMarks().flatMap((mark, row) => (mark === marks[row] ? [] : [row]));
    const isFew = changed.length > 0 && changed.length <= MAX_SPINNING_ROWS;
    return isFew && changed.every((row) => isRestless(readRow(active, active.ybase + row)));
  }

  normalScreen(): Screen {
    return readScreen(this.#xterm, this.#xterm.normal);
  }

  /** The lines of the normal screen, which no `finished` has reported yet. */
  unfinishedLines(): Line[] {
    return withoutBlankEnd(unwrap(this.normalScreen().rows, this.carry));
  }

  resize(cols: number, rows: number): void {
    const { terminal } = this.#xterm;
    terminal.options.scrollback = REFLOW_ROWS;
    terminal.resize(cols, rows);
    const { normal } = this.#xterm;
    for (let index = 0; index < normal.ybase; index++)
      this.#finishRow(readRow(normal, index), continues(normal, index));
    terminal.options.scrollback = 0;
  }

  /** Replaces all that the terminal shows. Nothing is reported. */
  load({ picture, beneath, modes, hidden }: TerminalState, carry?: Line): void {
    const xterm = this.#xterm;
    this.#loading = true;
    xterm.write(FULL_RESET);
    xterm.terminal.resize(picture.cols, picture.rows.length);
    if (beneath) paint(xterm, beneath);
    if (picture.alternate) xterm.write('\x1b[?47h');
    paint(xterm, picture);
    xterm.write(`\x1b[${modes.pen}m\x1b[?7${modes.autowrap ? 'h' : 'l'}`);
    [xterm.active.scrollTop, xterm.active.scrollBottom] = modes.region;
    if (beneath && modes.regionBeneath)
      [xterm.normal.scrollTop, xterm.normal.scrollBottom] = modes.regionBeneath;
    if (hidden) xterm.hiddenState = hidden;
    writeBlanks(xterm.normal, hidden?.blanks.normal ?? []);
    writeBlanks(xterm.active, hidden?.blanks.alt ?? []);
    this.carry = carry;
    this.#homed = hidden?.homed ?? false;
    this.#loading = false;
  }

  #watchSequences(): void {
    const { terminal } = this.#xterm;
    const before = (final: string, observe: (first: number) => void): void => {
      terminal.parser.registerCsiHandler({ final }, ([first]) => {
        observe(typeof first === 'number' ? first : 0);
        return false;
      });
    };
    const setHomed = (homed: boolean) => () => {
      this.#homed = homed;
    };

    for (const final of 'Hf') before(final, setHomed(true));
    for (const final of 'AFG') before(final, setHomed(false));
    terminal.onLineFeed(setHomed(false));
    before('J', (part) => {
      if (part === 2 || (part === 0 && this.#atHome())) this.#wiping(true);
    });
    before('K', (part) => {
      if (part === 2 && this.#atHome()) this.#wiping(false);
    });
    before('S', (count) => this.#scrollingBy(count || 1));
    terminal.parser.registerEscHandler({ final: 'c' }, () => {
      this.#wiping(true, { alsoBeneath: true });
      return false;
    });
  }

  #atHome(): boolean {
    const { x, y } = this.#xterm.active;
    return this.#homed && x === 0 && y === 0;
  }

  #wiping(sure: boolean, { alsoBeneath = false } = {}): void {
    this.#homed = false;
    if (this.#loading || (this.#xterm.alternate && !alsoBeneath)) return;
    this.#listener.wiping(sure);
    this.carry = undefined;
  }

  #scrolling(wraps: boolean): void {
    if (this.#xterm.alternate) return;
    const { normal } = this.#xterm;
    const top = normal.scrollTop;
    const continued = top === normal.scrollBottom ? wraps : continues(normal, top);
    this.#finishRow(readRow(normal, top, continued), continued);
  }

  /** Unlike tmux, xterm.js would drop these rows. */
  #scrollingBy(count: number): void {
    if (this.#xterm.alternate) return;
    const { normal } = this.#xterm;
    const end = Math.min(normal.scrollTop + count, normal.scrollBottom + 1);
    for (let y = normal.scrollTop; y < end; y++) this.#finishRow(readRow(normal, y), continues(normal, y));
  }

  #finishRow(row: Row, continued: boolean): void {
    this.scrolled++;
    const { carry } = this;
    if (carry && !row.wrapped) this.#listener.finished(trimLine(carry));
    const line = carry && row.wrapped ? joinLines(carry, row) : row;
    const goesOn = continued && line.text.length < MAX_LINE_LENGTH;
    this.carry = goesOn ? line : undefined;
    if (!goesOn) this.#listener.finished(continued ? line : trimLine(line));
  }
}
