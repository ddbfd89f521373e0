import { detect } from '../src/detect/detect.ts';
import type { Reading } from '../src/detect/reading.ts';
import { mustHaveWrapped } from '../src/detect/text/wrapping.ts';
import { printed, TTY } from './printed.ts';

export const dim = (text: string) => `\x1b[2m${text}\x1b[0m`;
export const grey = (text: string) => `\x1b[38;5;248m${text}\x1b[0m`;
const lit = (text: string) => `\x1b[38;5;153m${text}\x1b[0m`;

/** Reads rows that are laid out as Claude Code lays them out, for cases that no recording has. */
export function readClaude(rows: string[], cols = 80): Reading {
  return detect(printed(`\x1b[?25l${rows.join('\n')}`, { command: 'claude', tty: TTY.raw, cols, rows: 40 }));
}

export function composer(text = '', cols = 80): string[] {
  return ['', '─'.repeat(cols), `❯ ${text}`, '─'.repeat(cols), grey('  ? for shortcuts')];
}

export function permission({
  command = 'npm test',
  options = ['Yes', 'Yes, and don’t ask again for npm commands in this project', 'No'],
  hint = '↑/↓ to navigate · enter to select · esc to cancel',
  focus = 0,
  cols = 80,
} = {}): string[] {
  const items = options.flatMap((label, index) => {
    const [first = '', ...rest] = wrap(label, cols - 7);
    const head = index === focus ? lit(`❯ ${index + 1}. ${first}`) : `  ${index + 1}. ${first}`;
    return [` ${head}`, ...rest.map((row) => `      ${index === focus ? lit(row) : row}`)];
  });
  const footer = wrap(hint, cols - 2).map((row) => ` ${grey(row)}`);
  const dashes = '╌'.repeat(cols);
  const body = [' Bash command', dashes, ` ${command}`, dashes, ' Do you want to proceed?'];
  return ['', '─'.repeat(cols), ...body, ...items, '', ...footer];
}

export function wrap(text: string, width: number): string[] {
  const rows: string[] = [];
  for (const word of text.split(' ')) {
    const last = rows.at(-1);
    rows.push(last === undefined || mustHaveWrapped(last, word, width) ? word : `${rows.pop()} ${word}`);
  }
  return rows;
}
