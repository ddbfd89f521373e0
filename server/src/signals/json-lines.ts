import { printsText } from './sequences.ts';

/** A longer line is passed over. It is a tool's result, which tells nothing that the next event will not. */
export const MAX_LINE_LENGTH = 512 * 1024;

/** What a shell or an agent may print before a line without showing anything. */
const LEAD = /^(?:\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\r)*/;
const OBJECT_START = /^\{(?:"|$)/;

export interface JsonLineEvents {
  /** A whole line that starts as a JSON object does. */
  line(text: string): void;
  /** Some other text shows. It is asked first, since finding that out takes time. */
  wantsOther(): boolean;
  other(): void;
}

/** Picks the lines that start with `{"` out of a pane's output, however that is cut into pieces. */
export class JsonLines {
  readonly #events: JsonLineEvents;
  #kind: 'blank' | 'json' | 'overlong' | 'other' = 'blank';
  #held = '';

  constructor(events: JsonLineEvents) {
    this.#events = events;
  }

  /** A line that may be an event has begun, and its end has not come. */
  get isWithinObject(): boolean {
    return this.#kind === 'json' || this.#kind === 'overlong';
  }

  take(output: string): void {
    const isPlain = this.#kind !== 'json' && !output.includes('{') && !this.#events.wantsOther();
    // Of most output only the last line matters, for whether the next piece starts a line.
    let from = isPlain ? Math.max(output.lastIndexOf('\n'), 0) : 0;
    for (let end = output.indexOf('\n', from); end >= 0; end = output.indexOf('\n', from)) {
      this.#add(output.slice(from, end));
      if (this.#kind === 'json') this.#events.line(this.#held);
      this.reset();
      from = end + 1;
    }
    this.#add(output.slice(from));
  }

  reset(): void {
    this.#kind = 'blank';
    this.#held = '';
  }

  #add(piece: string): void {
    const text = this.#kind === 'blank' ? piece.replace(LEAD, '') : piece;
    if (text === '') return;
    const isUndecided = this.#kind === 'blank' || this.#held === '{';
    if (isUndecided) this.#kind = OBJECT_START.test(this.#held + text) ? 'json' : 'other';
    if (isUndecided && this.#kind === 'other') this.#held = '';
    if (this.#kind === 'other' && this.#events.wantsOther() && printsText(text)) this.#events.other();
    if (this.#kind !== 'json') return;
    const fits = this.#held.length + text.length <= MAX_LINE_LENGTH;
    this.#held = fits ? this.#held + text : '';
    if (!fits) this.#kind = 'overlong';
  }
}
