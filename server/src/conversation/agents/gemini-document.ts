import { type Disk, LOCAL_DISK } from '../disk.ts';
import { History } from '../history.ts';
import { type Fields, fields, list, parseFields, string } from '../json.ts';
import { SETTLE_MS, type Transcript } from '../transcript.ts';
import { takeMessage } from './gemini-reader.ts';

/** It can only be parsed whole, which holds the relay up. */
const MAX_BYTES = 16 * 2 ** 20;
/** Room for the entries of one message. */
const POSITIONS_PER_MESSAGE = 1000;

/** The single JSON document that older releases of Gemini CLI write anew at each change. Revisions are times. */
export class GeminiDocument implements Transcript {
  readonly history = new History();
  readonly generation = 0;
  readonly #path: string;
  readonly #disk: Disk;
  #version = '';

  constructor(path: string, disk = LOCAL_DISK) {
    this.#disk = disk;
    this.#path = path;
  }

  async refresh(): Promise<void> {
    await this.#disk.withFile(this.#path, async (read, { size, mtimeMs }) => {
      const version = `${size} ${mtimeMs}`;
      if (version === this.#version) return;
      this.#version = version;
      if (size > MAX_BYTES) this.history.truncated = true;
      else this.#take(list(parseFields((await read(0, size)).toString()).messages).map(fields));
    });
  }

  #take(messages: readonly Fields[]): void {
    const { history } = this;
    const since = history.cursor;
    for (const [index, message] of messages.entries()) {
      const times = [message, ...list(message.toolCalls).map(fields)].map(({ timestamp }) => timestamp);
      const revision = times.reduce<number>((last, time) => Math.max(last, Date.parse(string(time)) || 0), 1);
      if (revision < since) continue;
      history.atLine(index * POSITIONS_PER_MESSAGE, message.timestamp, revision);
      takeMessage(history, message);
      history.cursor = Math.max(history.cursor, Math.min(revision, Date.now() - SETTLE_MS));
    }
  }
}
