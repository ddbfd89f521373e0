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
  readonly savedCurAttrData: { fg: number; bg: number };
  savedCharset?: Charset;
  tabs: Record<number, boolean>;
}

/** What is shown for each character, as when letters draw lines. */
type Charset = Readonly<Record<string, string>> | null;

/** What shapes later output, though no picture shows it and tmux does not tell it. */
export interface HiddenState {
  readonly insert: boolean;
  readonly origin: boolean;
  readonly reverseWrap: boolean;
  readonly lineFeedReturns: boolean;
  readonly charsets: { charset?: Charset; glevel: number; _charsets: Charset[] };
  /** Of the last character, which an accent may yet join. */
  readonly joinState: number;
  readonly buffers: Pick<XtermBuffer, 'tabs' | 'savedCharset' | 'savedX' | 'savedY' | 'savedCurAttrData'>[];
}

interface XtermCore {
  readonly _writeBuffer: { writeSync(data: string): void };
  readonly _inputHandler: {
    readonly _curAttrData: Attributes;
    readonly _parser: { precedingJoinState: number };
    registerCsiHandler(id: { final: string }, handle: (given: { params: Int32Array }) => boolean): void;
  };
  readonly _charsetService: HiddenState['charsets'];
  readonly _bufferService: { scroll(eraseAttributes: unknown, wraps?: boolean): void };
  readonly buffers: { readonly normal: XtermBuffer; readonly alt: XtermBuffer; readonly active: XtermBuffer };
  readonly coreService: {
    isCursorHidden: boolean;
    readonly modes: { insertMode: boolean };
    readonly decPrivateModes: { origin: boolean; reverseWraparound: boolean };
  };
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
    this.#limitCount('LMST', () => this.terminal.rows);
    this.#limitCount('IZb', () => this.terminal.cols);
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

  get hiddenState(): HiddenState {
    const { coreService, buffers, _charsetService, _inputHandler } = this.#core;
    const { charset, glevel, _charsets } = _charsetService;
    return {
      insert: coreService.modes.insertMode,
      origin: coreService.decPrivateModes.origin,
      reverseWrap: coreService.decPrivateModes.reverseWraparound,
      lineFeedReturns: this.terminal.options.convertEol === true,
      charsets: { charset, glevel, _charsets: [..._charsets] },
      joinState: _inputHandler._parser.precedingJoinState,
      buffers: [buffers.normal, buffers.alt].map(
        ({ tabs, savedCharset, savedX, savedY, savedCurAttrData }) => ({
          tabs: { ...tabs },
          savedCharset,
          savedX,
          savedY,
          savedCurAttrData: { fg: savedCurAttrData.fg, bg: savedCurAttrData.bg },
        }),
      ),
    };
  }

  set hiddenState(state: HiddenState) {
    const { coreService, buffers, _charsetService, _inputHandler } = this.#core;
    coreService.modes.insertMode = state.insert;
    coreService.decPrivateModes.origin = state.origin;
    coreService.decPrivateModes.reverseWraparound = state.reverseWrap;
    this.terminal.options.convertEol = state.lineFeedReturns;
    Object.assign(_charsetService, state.charsets);
    _inputHandler._parser.precedingJoinState = state.joinState;
    for (const [index, { savedCurAttrData, ...rest }] of state.buffers.entries()) {
      const buffer = index === 0 ? buffers.normal : buffers.alt;
      Object.assign(buffer, rest);
      Object.assign(buffer.savedCurAttrData, savedCurAttrData);
    }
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

  /** xterm.js does these as often as it is told, so that a dozen bytes could keep it busy for an hour. */
  #limitCount(finals: string, most: () => number): void {
    for (const final of finals) {
      this.#core._inputHandler.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, most());
        return false;
      });
    }
  }
}
