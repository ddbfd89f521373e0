import { setImmediate as nextTurn } from 'node:timers/promises';
import { describeCall, hunksOf } from '../calls.ts';
import { type Disk, LOCAL_DISK } from '../disk.ts';
import { History } from '../history.ts';
import { count, type Fields, fields, parseFields, string } from '../json.ts';
import { PICTURE } from '../picture-marks.ts';
import { SETTLE_MS, type Transcript } from '../transcript.ts';

interface Row {
  readonly id: string;
  readonly time_created: number;
  readonly time_updated: number;
  readonly data: string | null;
}

/** How many of the newest messages are read. */
const EXTENTS = { end: 30, whole: 3000 };
/** SQLite is synchronous, so the relay does other work between two batches. */
const BATCH = 20;

const CHANGED = `
  SELECT id FROM (SELECT id, time_created, time_updated FROM message WHERE session_id = ?1
                  ORDER BY time_created DESC, id DESC LIMIT ?3) AS recent
  WHERE time_updated > ?2 OR EXISTS (SELECT 1 FROM part WHERE message_id = recent.id AND time_updated > ?2)
  ORDER BY time_created, id`;
const ROW = 'SELECT id, time_created, time_updated, iif(length(data) < 16000000, data, NULL) AS data';

/** One session in OpenCode's database. Its rows change in place, so revisions are times. */
export class OpenCodeTranscript implements Transcript {
  readonly history = new History();
  readonly generation = 0;
  readonly #disk: Disk;
  readonly #path: string;
  readonly #sessionId: string;
  readonly #mostMessages: number;

  constructor(path: string, sessionId: string, extent: keyof typeof EXTENTS, disk = LOCAL_DISK) {
    this.#disk = disk;
    this.#path = path;
    this.#sessionId = sessionId;
    this.#mostMessages = EXTENTS[extent];
  }

  async refresh(): Promise<void> {
    const { history } = this;
    const settled = Date.now() - SETTLE_MS;
    const changed = (await this.#query(CHANGED, this.#sessionId, history.cursor, this.#mostMessages)) ?? [];
    if (changed.length === this.#mostMessages) history.truncated = true;

    let newest = history.cursor;
    for (const [index, { id }] of changed.entries()) {
      if (index % BATCH === BATCH - 1) await nextTurn();
      const [messages, parts] = await Promise.all([
        this.#query(`${ROW} FROM message WHERE id = ?`, id),
        this.#query(`${ROW} FROM part WHERE message_id = ? ORDER BY id`, id),
      ]);
      if (!messages || !parts) return;
      for (const message of messages) takeMessage(history, message, parts);
      for (const { time_updated } of [...messages, ...parts]) newest = Math.max(newest, time_updated);
    }
    history.cursor = Math.min(newest, settled);
  }

  #query(sql: string, ...values: (string | number)[]): Promise<Row[] | undefined> {
    return this.#disk.query<Row>(this.#path, sql, ...values);
  }
}

/** The entries of a message share its position, and their ids keep them in order. */
export function takeMessage(history: History, row: Row, parts: readonly Row[]): void {
  const message = parseFields(row.data);
  if (message.role === 'user') takeUsersWords(history, row, parts);
  for (const part of parts) {
    history.atRow(row.time_created, part.time_updated);
    takePart(history, `${row.id}/${part.id}`, parseFields(part.data), message.role === 'user');
  }

  history.atRow(row.time_created, row.time_updated);
  const error = fields(message.error);
  if (error.name === 'MessageAbortedError') history.say('notice', 'Interrupted', `${row.id}/~`);
  else history.say('error', string(fields(error.data).message ?? error.name), `${row.id}/~`);

  const tokens = fields(message.tokens);
  const input = count(tokens.input, fields(tokens.cache).read, fields(tokens.cache).write);
  history.spend(row.id, { input, output: count(tokens.output, tokens.reasoning), cost: count(message.cost) });
  history.note({ model: string(message.modelID) });
}

/** Text and pictures are parts of their own, and make one entry. */
function takeUsersWords(history: History, row: Row, parts: readonly Row[]): void {
  const said = parts
    .map((part) => ({ ...part, words: wordsOf(parseFields(part.data)) }))
    .filter(({ words }) => words);
  if (!said[0]) return;
  history.atRow(row.time_created, Math.max(...said.map((part) => part.time_updated)));
  history.say('user', said.map(({ words }) => words).join('\n'), `${row.id}/${said[0].id}`);
}

function wordsOf(part: Fields): string {
  if (part.synthetic === true) return '';
  if (part.type === 'file' && string(part.mime).startsWith('image/')) return PICTURE;
  return part.type === 'text' ? string(part.text).trim() : '';
}

function takePart(history: History, id: string, part: Fields, isUsers: boolean): void {
  if (part.synthetic === true) return;
  if (part.type === 'text' && !isUsers) history.say('assistant', string(part.text), id);
  if (part.type === 'reasoning') history.say('thinking', string(part.text), id);
  if (part.type === 'compaction') history.say('notice', 'Conversation compacted', id);
  if (part.type !== 'tool') return;

  const state = fields(part.state);
  const metadata = fields(state.metadata);
  const call = describeCall(string(part.tool), fields(state.input));
  const output = string(state.output ?? state.error);
  const failed = state.status === 'error' || count(metadata.exit) !== 0;
  // The diff of a patch to several files would lose the first one's name.
  const diff = part.tool === 'edit' ? hunksOf(string(metadata.diff)) : '';
  const isOver = state.status === 'completed' || state.status === 'error';
  history.call(call, id, isOver ? { output, failed, diff } : undefined);
}
