const ESC = 0x1b;

/** A longer sequence, such as an inline picture, is passed on in pieces. */
const MAX_HELD_BYTES = 65_536;
/** The text of a longer one is not stored: it may be the clipboard, and it never reaches the screen. */
const MAX_STORED_BYTES = 256;

/** Only its final byte, a cancel or another ESC ends a sequence: control characters inside it do not. */
const UNFINISHED_SEQUENCE =
  /\x1b[^\x18\x1a\x1b -~]*(?:\][^\x07\x18\x1a\x1b]*\x1b?|[PX^_k][^\x18\x1a\x1b]*\x1b?|\[[^\x18\x1a\x1b@-~]*|[ -/][^\x18\x1a\x1b0-~]*)?$/;
/** tmux shows none of these strings. xterm.js would print a window name, and the others from their first accent. */
const HIDDEN_STRING = /\x1b[X^_k][^\x18\x1a\x1b]*/g;
/** tmux drops these. To xterm.js some begin a string, which would swallow the lines that follow. */
const C1_CONTROL = /[\x80-\x9f]/g;

/**
 * Turns output into text that never ends inside a character or an escape sequence. So the terminal's parser
 * is at rest after every write, and its screen together with the held bytes is all there is to save.
 */
export class StreamDecoder {
  #held: Buffer;

  constructor(saved = '') {
    this.#held = Buffer.from(saved, 'base64');
  }

  decode(chunk: Buffer): string {
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    const end = Math.min(endOfSequences(bytes), endOfCharacters(bytes));
    this.#held = Buffer.from(bytes.subarray(end));
    return bytes.toString('utf8', 0, end).replace(C1_CONTROL, '').replace(HIDDEN_STRING, '\x1b^');
  }

  save(): string {
    return this.#held.length > MAX_STORED_BYTES ? btoa('\x1b]') : this.#held.toString('base64');
  }
}

function endOfSequences(bytes: Buffer): number {
  const last = bytes.lastIndexOf(ESC);
  if (last < 0) return bytes.length;
  // A final ESC may be the first half of the terminator of a string that the one before it began.
  const before = last === bytes.length - 1 && last > 0 ? bytes.lastIndexOf(ESC, last - 1) : -1;
  const from = before >= 0 && last - before < MAX_HELD_BYTES ? before : last;
  if (bytes.length - from > MAX_HELD_BYTES) return bytes.length;
  const unfinished = UNFINISHED_SEQUENCE.exec(bytes.toString('latin1', from));
  return unfinished ? from + unfinished.index : bytes.length;
}

function endOfCharacters(bytes: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) break;
    if (byte < 0xc0) continue;
    const length = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2;
    return length > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}
