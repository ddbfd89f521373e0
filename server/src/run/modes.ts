const SEQUENCE = new RegExp(
  [
    /\x1b\[\?(?<modes>[\d;]+)(?<action>[hl])/,
    /\x1b\[(?<keyboard>[<>])(?<count>\d*)u/,
    /\x1b\[>4(?<level>;\d|)m/,
    /\x1b\][02];(?<title>[^\x07\x1b]*)(?:\x07|\x1b\\)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
const UNFINISHED = /\x1b(?:\[[\d;?<>]*|\][^\x07\x1b]*\x1b?)?$/;
const MAX_SEQUENCE_LENGTH = 1024;

const CURSOR_KEYS = 1;
const BRACKETED_PASTE = 2004;
/** Autowrap and the cursor. */
const ON_AT_FIRST = [7, 25];
/** The alternate screen in its three forms, the mouse's reports, focus reports and held frames. */
const OFF_AT_FIRST = [CURSOR_KEYS, 47, 1047, 1049, 1000, 1002, 1003, 1004, 1006, BRACKETED_PASTE, 2026];

/** Follows what a program has done to its terminal, without drawing anything. */
export class Modes {
  title = '';

  /** The private modes that are not as they were at first. */
  readonly #changed = new Set<number>();
  /** How many of kitty's keyboard modes are pushed, and whether xterm's is on. */
  #keyboards = 0;
  #modifiesKeys = false;
  #unfinished = '';

  get bracketsPaste(): boolean {
    return this.#changed.has(BRACKETED_PASTE);
  }

  get applicationCursorKeys(): boolean {
    return this.#changed.has(CURSOR_KEYS);
  }

  /** Takes a fresh terminal to these modes. */
  get redo(): string {
    return [...this.#changed]
      .map((mode) => `\x1b[?${mode}${ON_AT_FIRST.includes(mode) ? 'l' : 'h'}`)
      .join('');
  }

  /** What a program that ends in order prints itself. Empty once it has. */
  get undo(): string {
    const modes = [...this.#changed].map((mode) => `\x1b[?${mode}${ON_AT_FIRST.includes(mode) ? 'h' : 'l'}`);
    const keyboards = this.#keyboards > 0 ? `\x1b[<${this.#keyboards}u` : '';
    const sequences = keyboards + (this.#modifiesKeys ? '\x1b[>4m' : '') + modes.reverse().join('');
    return sequences && `${sequences}\x1b[0m`;
  }

  follow(output: Buffer): void {
    if (this.#unfinished === '' && !output.includes(0x1b)) return;
    const text = this.#unfinished + output.toString('latin1');
    for (const { groups = {} } of text.matchAll(SEQUENCE)) this.#take(groups);
    this.#unfinished = UNFINISHED.exec(text.slice(-MAX_SEQUENCE_LENGTH))?.[0] ?? '';
  }

  #take({ modes, action, keyboard, count, level, title }: Partial<Record<string, string>>): void {
    if (title !== undefined)
      this.title = Buffer.from(title.slice(0, MAX_SEQUENCE_LENGTH), 'latin1').toString();
    if (level !== undefined) this.#modifiesKeys = Number(level.slice(1)) > 0;
    if (keyboard === '>') this.#keyboards++;
    if (keyboard === '<') this.#keyboards = Math.max(this.#keyboards - (Number(count) || 1), 0);
    for (const mode of modes?.split(';').map(Number) ?? []) {
      const isAway = (action === 'h' ? OFF_AT_FIRST : ON_AT_FIRST).includes(mode);
      if (isAway) this.#changed.add(mode);
      else this.#changed.delete(mode);
    }
  }
}
