/** A longer one is ignored. */
export const MAX_SEQUENCE_LENGTH = 8192;

/** Also found inside tmux's passthrough, which doubles every ESC. */
const SEQUENCE = /\x1b\](?:9;(?:TALLY|BECKON)=|(7501);)([^\x07\x1b]*)(?:\x07|\x1b{1,2}\\)/g;
const INVISIBLE = /\x1b\][^\x07\x1b]*|\x1bPtmux;|\x1b\[[0-?]*[ -/]*[@-~]|\x1b\\|[\s\p{Cc}]/gu;
const EVENTS = ['BEGIN', 'WORKING', 'PENDING', 'PROMPT_ACK', 'ERROR', 'DONE'] as const;

export interface Sentinel {
  readonly event: (typeof EVENTS)[number];
  /** Still percent-encoded, since a list is split before it is decoded. */
  readonly fields: ReadonlyMap<string, string>;
}

/** A stretch of output, and what the sequence at its end says. */
export interface Piece {
  readonly text: string;
  readonly sentinel?: Sentinel;
  /** The `state` of an OSC 7501. */
  readonly programStatus?: string;
}

/** `text` must not end inside a sequence, which the stream's decoder sees to. The pieces add up to it. */
export function splitAtSignals(text: string): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  for (const { 0: whole, 1: isStatus, 2: body = '', index } of text.matchAll(SEQUENCE)) {
    if (whole.length > MAX_SEQUENCE_LENGTH) continue;
    const said = isStatus ? { programStatus: readStatus(body) } : { sentinel: readSentinel(body) };
    pieces.push({ text: text.slice(from, index + whole.length), ...said });
    from = index + whole.length;
  }
  return from < text.length ? [...pieces, { text: text.slice(from) }] : pieces;
}

export function printsText(output: string): boolean {
  return output.replace(INVISIBLE, '') !== '';
}

/** A `%` that encodes nothing stands for itself. */
export function percentDecode(value: string): string {
  return value.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

function readSentinel(body: string): Sentinel | undefined {
  const [name = '', ...pairs] = body.trim().split(/\s+/);
  const event = EVENTS.find((known) => known === name.toUpperCase());
  return event && { event, fields: readPairs(pairs) };
}

function readStatus(body: string): string | undefined {
  const fields = readPairs(body.split(':'));
  // One with an id is about a part of the program's work.
  return fields.has('id') ? undefined : fields.get('state');
}

function readPairs(pairs: readonly string[]): Map<string, string> {
  const fields = new Map<string, string>();
  for (const pair of pairs) {
    const at = pair.indexOf('=');
    if (at > 0) fields.set(pair.slice(0, at).toLowerCase(), pair.slice(at + 1));
  }
  return fields;
}
