import type { Observation, TtyState } from '../src/detect/reading.ts';
import { readScreen } from '../src/terminal/cells.ts';
import { Xterm } from '../src/terminal/xterm.ts';

/** What kinds of program do with their terminal. */
export const TTY = {
  line: { input: 'read', canonical: true, echo: true },
  unechoed: { input: 'read', canonical: true, echo: false },
  oneKey: { input: 'read', canonical: false, echo: true },
  raw: { input: 'poll', canonical: false, echo: false },
  busy: { input: 'none', canonical: true, echo: true },
  unknown: { input: 'unknown', canonical: true, echo: true },
} satisfies Record<string, TtyState>;

export interface Setting {
  tty?: TtyState;
  command?: string;
  script?: string;
  title?: string;
  cols?: number;
  rows?: number;
}

/** A fresh terminal after a program wrote `output` to it. */
export function printed(output: string, setting: Setting = {}): Observation {
  const { tty = TTY.line, command = 'program', title = '', cols = 80, rows = 24 } = setting;
  const xterm = new Xterm(cols, rows);
  xterm.write(output.replaceAll('\n', '\r\n'));
  return { screen: readScreen(xterm), title, command, script: setting.script, tty };
}
