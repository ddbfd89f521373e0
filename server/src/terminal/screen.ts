/** How text is drawn. Equal styles are the same object. */
export interface Style {
  /** The SGR parameters that give this style from a reset; empty for plain text. */
  readonly sgr: string;
  /** A palette index from 0 to 255, or `#rrggbb`. Left out for the terminal's own colour. */
  readonly foreground?: number | string;
  readonly background?: number | string;
  readonly bold: boolean;
  readonly dim: boolean;
  readonly italic: boolean;
  readonly underline: boolean;
  readonly inverse: boolean;
}

/** A styled stretch of a line, as offsets into its text. Text outside every run is plain. */
export interface Run {
  readonly start: number;
  readonly end: number;
  readonly style: Style;
}

export interface Line {
  readonly text: string;
  readonly runs: readonly Run[];
}

/** One row of the terminal. Its text has no trailing spaces, unless the next row continues it. */
export interface Row extends Line {
  /** The terminal wrapped the row above into this one. A program's own wrapping does not show here. */
  readonly wrapped: boolean;
}

export interface Cursor {
  readonly x: number;
  readonly y: number;
  /** The cursor's offset in its row's text, which differs from `x` after wide characters. May be past the end. */
  readonly index: number;
  readonly visible: boolean;
}

export interface Screen {
  readonly cols: number;
  /** Every row, the blank ones at the bottom too. */
  readonly rows: readonly Row[];
  readonly cursor: Cursor;
  readonly alternate: boolean;
}
