import type { Position, Recording } from '../sources/source.ts';
import { RECENT_LINES } from '../terminal/journal.ts';
import type { Snapshot } from '../terminal/snapshot.ts';
import { type SavedTranscript, Transcript } from '../terminal/transcript.ts';
import type { LogStore } from './log-store.ts';

/** Output is safe in the source until it is stored, so this only bounds memory and the replay after a crash. */
const STORE_AT_LENGTH = 256 * 1024;
const STORE_WITHIN_MS = 10_000;

const NOT_IN_HISTORY = 'This pane was not being recorded, and tmux no longer holds all that it printed.';

interface Checkpoint<Memo> {
  readonly transcript: SavedTranscript;
  readonly position?: Position;
  readonly memo?: Memo;
}

export interface RecorderHooks<Memo> {
  /** Writes the text to the transcript, for an owner that wants to see it frame by frame. */
  write(text: string): void;
  /** The owner's state, which is stored with the output that it follows from. */
  memo(): Memo;
  stored(position: Position): void;
  failed(error: unknown): void;
}

/** Records one pane: runs its output through a transcript, and stores the lines with a checkpoint. */
export class Recorder<Memo = unknown> implements Recording {
  readonly transcript: Transcript;
  /** What the owner stored last, in an earlier run. */
  readonly restoredMemo: Memo | undefined;
  position: Position | undefined;
  hooks: RecorderHooks<Memo> | undefined;

  readonly #uid: string;
  readonly #store: LogStore;
  readonly #tailBytes: number | undefined;
  /** Set while there is something to store. */
  #timer: NodeJS.Timeout | undefined;
  #hasClosed = false;
  #ended = false;

  /** With `tailBytes`, only that much is kept. */
  constructor(uid: string, store: LogStore, tailBytes?: number) {
    this.#tailBytes = tailBytes;
    this.#uid = uid;
    this.#store = store;
    const stored = store.checkpoint(uid);
    const checkpoint = stored === undefined ? undefined : (JSON.parse(stored) as Checkpoint<Memo>);
    this.transcript = Transcript.restore(checkpoint?.transcript, store.tail(uid, RECENT_LINES));
    this.position = checkpoint?.position;
    this.restoredMemo = checkpoint?.memo;
  }

  output(bytes: Buffer, end: Position): void {
    if (this.#ended) return;
    const text = this.transcript.decode(bytes);
    (this.hooks ?? this.transcript).write(text);
    this.position = end;
    this.touch();
    const { journal } = this.transcript;
    if (journal.pendingLength >= STORE_AT_LENGTH && !journal.holding) this.store();
  }

  gap(reason: string): void {
    if (this.#ended) return;
    this.transcript.gap(reason);
    this.touch();
  }

  /** Gives false if the snapshot must be deeper. */
  snapshot(snapshot: Snapshot, from: Position | undefined): boolean {
    if (this.#ended) return true;
    if (!this.transcript.catchUp(snapshot, NOT_IN_HISTORY)) return false;
    this.position = from;
    this.touch();
    // Without this checkpoint the stream that starts here would be of no use after a crash.
    if (from) this.store();
    return true;
  }

  /** Notes that the transcript or the memo has changed. */
  touch(): void {
    if (!this.#ended) this.#timer ??= setTimeout(() => this.storeQuietly(), STORE_WITHIN_MS);
  }

  store(): void {
    if (!this.#timer) return;
    const { position } = this;
    const memo = this.hooks ? this.hooks.memo() : this.restoredMemo;
    this.#append(
      JSON.stringify({ transcript: this.transcript.save(), position, memo } satisfies Checkpoint<Memo>),
    );
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (position) this.hooks?.stored(position);
  }

  /** For callers that can do nothing about a failure. It is tried again later. */
  storeQuietly(): void {
    try {
      this.store();
    } catch (error) {
      this.#timer?.refresh();
      this.hooks?.failed(error);
    }
  }

  /** The pane has closed: its screen becomes the end of its log. */
  finish(): void {
    if (this.#ended) return;
    // A write that failed is tried again, and the screen must not be added twice.
    if (!this.#hasClosed) this.transcript.finish();
    this.#hasClosed = true;
    this.#append(null);
    this.discard();
  }

  /** Stops, without storing. */
  discard(): void {
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #append(checkpoint: string | null): void {
    const { journal } = this.transcript;
    this.#store.append(this.#uid, journal.pending, checkpoint, this.#tailBytes);
    journal.clearPending();
  }
}
