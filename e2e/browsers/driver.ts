export const PHONE = { width: 390, height: 844 };

export interface Point {
  x: number;
  y: number;
}

/** One window of a real browser. Clicks and keys go through the browser's own input. */
export interface Driver {
  readonly version: string;
  /** The page's uncaught errors. */
  faults(): Promise<string[]>;
  open(url: string): Promise<void>;
  reload(): Promise<void>;
  /** Gives the value of an expression in the page, awaited. */
  evaluate(expression: string): Promise<unknown>;
  click(point: Point): Promise<void>;
  /** Into whatever has the focus. */
  type(text: string): Promise<void>;
  screenshot(): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** `home` is a scratch folder, for all that the browser writes. */
export type Launch = (home: string) => Promise<Driver>;

/** Nothing of the person's own: no display, session bus, proxy or settings. */
export function scratchEnv(home: string): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, LANG: 'C.UTF-8', HOME: home, XDG_RUNTIME_DIR: home, TMPDIR: home };
}
