import type { Key } from 'node:readline';
import { grey, inverse } from '../ink.ts';
import { columns, hanging } from './display.ts';

const MAX_LENGTH = 10_000;

/** The draft may be longer, but live rows must fit the pane. */
const MAX_ROWS_SHOWN = 10;

/** What a key makes of a line that is being typed. */
export function edited(text: string, { name, ctrl, sequence = '' }: Key): string {
  if (name === 'backspace') return [...text].slice(0, -1).join('');
  if (ctrl && (name === 'u' || name === 'c')) return '';
  return /^\P{Cc}+$/u.test(sequence) ? (text + sequence).slice(0, MAX_LENGTH) : text;
}

/** The field in which the user writes a message. */
export class Composer {
  draft = '';
  #isPasting = false;

  /** Gives the message, when this key sends one. */
  press(key: Key): string | undefined {
    if (key.name === 'paste-start' || key.name === 'paste-end') {
      this.#isPasting = key.name === 'paste-start';
    } else if (key.name === 'enter' || (key.name === 'return' && this.#isPasting)) {
      this.draft += '\n';
    } else if (key.name === 'return') {
      const message = this.draft.trim();
      this.draft = '';
      return message || undefined;
    } else {
      this.draft = edited(this.draft, key);
    }
    return undefined;
  }

  rows({ isWorking }: { isWorking: boolean }): string[] {
    const rule = grey('─'.repeat(columns()));
    const [first = '', ...further] = hanging('❯ ', 2, this.draft);
    const field = [first, ...further.slice(-MAX_ROWS_SHOWN)].join('\n') + inverse(' ');
    const hint = isWorking ? 'esc to interrupt' : '? for shortcuts';
    return [rule, field, rule, grey(`  ⏸ manual mode on${this.draft ? '' : ` · ${hint}`}`)];
  }
}
