import type { Key } from 'node:readline';
import { blue, bold, dim, faint, green, grey, inverse, red } from '../ink.ts';
import { edited } from './composer.ts';
import { columns, hanging } from './display.ts';
import type { Tool } from './stories.ts';

export interface Decision {
  readonly allowed: boolean;
  /** Typed after Tab. With one, the agent goes on even after a No. */
  readonly note: string;
}

/** The permission dialog, with the keys of the real one: a digit, the arrows and Enter, Tab, and Escape. */
export class Dialog {
  readonly #tool: Tool;
  readonly #options: readonly string[];
  #cursor = 0;
  #note: string | undefined;

  constructor(tool: Tool) {
    this.#tool = tool;
    const lasting =
      tool.kind === 'command'
        ? `always allow ${bold(tool.command.split(' ').slice(0, 2).join(' '))} in this project`
        : `switch to ${bold('accept edits')} for this session ${bold('(shift+tab)')}`;
    this.#options = ['Yes', `Yes, and ${lasting}`, 'No'];
  }

  /** Gives the decision, when this key makes one. */
  press(key: Key): Decision | undefined {
    const last = this.#options.length - 1;
    if (key.name === 'escape' || (key.ctrl && key.name === 'c')) return { allowed: false, note: '' };
    if (key.name === 'return') return { allowed: this.#cursor !== last, note: this.#note ?? '' };

    if (key.name === 'up' || key.name === 'down') {
      this.#cursor = Math.max(0, Math.min(last, this.#cursor + (key.name === 'up' ? -1 : 1)));
      this.#note = undefined;
    } else if (this.#note !== undefined) {
      this.#note = edited(this.#note, key);
    } else if (key.name === 'tab' && (this.#cursor === 0 || this.#cursor === last)) {
      this.#note = '';
    } else if (this.#options[Number(key.sequence) - 1]) {
      return { allowed: Number(key.sequence) - 1 !== last, note: '' };
    }
    return undefined;
  }

  rows(): string[] {
    const tool = this.#tool;
    const dashes = faint('╌'.repeat(columns()));
    const [title, subtitle, body, question] =
      tool.kind === 'command'
        ? ['Bash command', tool.purpose, [tool.command], 'proceed']
        : ['Edit file', tool.file, tool.diff.map(paintDiffLine), `make this edit to ${bold(tool.file)}`];
    return [
      blue('─'.repeat(columns())),
      ` ${bold(blue(title))}`,
      ` ${grey(subtitle)}`,
      dashes,
      ...body.map((line) => ` ${line}`),
      dashes,
      ` Do you want to ${question}?`,
      ...this.#options.flatMap((label, index) => this.#optionRows(label, index)),
      '',
      grey(this.#note === undefined ? ' tab to amend · esc to cancel' : ' esc to cancel'),
    ];
  }

  #optionRows(label: string, index: number): string[] {
    const number = grey(`${index + 1}.`);
    if (index !== this.#cursor) return hanging(`   ${number} `, 6, label);
    const lead = ` ${blue('❯')} ${number} `;
    if (this.#note === undefined) return hanging(lead, 6, blue(label));
    const placeholder =
      inverse('a') + dim(`nd tell Claude what to do ${index === 0 ? 'next' : 'differently'}`);
    return hanging(lead, 6, `${blue(`${label},`)} ${this.#note ? this.#note + inverse(' ') : placeholder}`);
  }
}

function paintDiffLine(line: string): string {
  if (/^\d+ \+/.test(line)) return green(line);
  return /^\d+ -/.test(line) ? red(line) : line;
}
