import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Observation } from '../src/detect/reading.ts';
import { screenFromRows } from '../src/terminal/capture.ts';

const FOLDER = fileURLToPath(new URL('screens', import.meta.url));

/** A screen of a real program and its label. `screens/README.md` explains each field. */
export interface Recording {
  name: string;
  agent: string;
  about: string;
  expect: {
    status: string;
    input_type?: string;
    prompt_contains?: string;
    options?: string[];
    multi?: boolean;
    secret?: boolean;
  };
  cols: number;
  command: string;
  script?: string;
  title: string;
  cursor: { x: number; y: number; visible: boolean };
  alternate: boolean;
  tty?: { canonical: boolean; echo: boolean; blocked_in: string };
  screen: string[];
}

export function allRecordings(folder = FOLDER): Recording[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.json'))
    .sort()
    .map((file) => recording(file.slice(0, -'.json'.length), folder));
}

export function recording(name: string, folder = FOLDER): Recording {
  return { name, ...JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8')) };
}

export function observe(recorded: Recording): Observation {
  const { cols, command, script, title, cursor, alternate } = recorded;
  const { canonical, echo, blocked_in } = recorded.tty ?? {
    canonical: false,
    echo: false,
    blocked_in: 'poll',
  };
  // A program that polls in line mode, such as a server, is waiting for something else.
  const input = blocked_in === 'read' ? 'read' : blocked_in === 'poll' && !canonical ? 'poll' : 'none';
  const screen = screenFromRows({ cols, rows: recorded.screen, cursor, alternate });
  return { screen, title, command, script, tty: { input, canonical, echo } };
}
