import { Unicode11Addon } from '@xterm/addon-unicode11';
import headless, { type Terminal } from '@xterm/headless';

/*
 * The only file that knows xterm.js's private parts. Its public interface parses on a timer, hides the
 * scroll region and the pen, and reads cells too slowly for a burst. The version is pinned and bundled,
 * and the tests of this folder fail if any of these moves.
 */

export interface XtermLine {
  /** Three words a cell: content, foreground, background. */
  readonly _data: Uint32Array;
  readonly _combined: Readonly<Record<number, string>>;
  isWrapped: boolean;
  getTrimmedLength(): number;
}

export interface Attributes {
  readonly fg: number;
  readonly bg: number;
}

export interface XtermBuffer {
  readonly lines: { readonly length: number; get(index: number): XtermLine | undefined };
  readonly ybase: number;
  x: number;
  y: number;
  scrollTop: number;
  scrollBottom: number;
  savedX: number;
  savedY: number;
  readonly savedCurAttrData: Attributes;
}

interface XtermCore {
  readonly _writeBuffer: { writeSync(data: string): void };
  readonly _inputHandler: { readonly _curAttrData: Attributes };
  readonly _bufferService: { scroll(eraseAttributes: unknown, wraps?: boolean): void };
  readonly buffers: { readonly normal: XtermBuffer; readonly active: XtermBuffer };
  readonly coreService: { isCursorHidden: boolean };
}

/** xterm.js cannot be narrower, though a tmux pane can. */
const MIN_COLS = 2;

/** A terminal without scrollback that parses at once. Its replies to queries go nowhere. */
export class Xterm {
  readonly terminal: Terminal;
  readonly #core: XtermCore;

  constructor(cols: number, rows: number) {
    this.terminal = new headless.Terminal({
      cols: Math.max(cols, MIN_COLS),
      rows,
      scrollback: 0,
      reflowCursorLine: true,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.terminal.loadAddon(new Unicode11Addon() as never);
    this.terminal.unicode.activeVersion = '11';
    this.#core = (this.terminal as unknown as { _core: XtermCore })._core;
  }

  get normal(): XtermBuffer {
    return this.#core.buffers.normal;
  }

  get active(): XtermBuffer {
    return this.#core.buffers.active;
  }

  get alternate(): boolean {
    return this.active !== this.normal;
  }

  get pen(): Attributes {
    return this.#core._inputHandler._curAttrData;
  }

  get cursorVisible(): boolean {
    return !this.#core.coreService.isCursorHidden;
  }

  write(text: string): void {
    this.#core._writeBuffer.writeSync(text);
  }

  /** `listener` runs while the row that is about to leave is still there. */
  beforeScroll(listener: (wraps: boolean) => void): void {
    const service = this.#core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (eraseAttributes, wraps = false) => {
      listener(wraps);
      scroll(eraseAttributes, wraps);
    };
  }
}
