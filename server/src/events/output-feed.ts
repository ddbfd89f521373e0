import type { Output } from '@beckon/shared/protocol/output';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { CoreLogs } from '../core.ts';
import { RelayError } from '../relay-error.ts';
import type { Message } from './hub.ts';

/** Ten frames a second look live, and spare a phone's battery. */
const THROTTLE_MS = 100;

/** A client that is further behind gets the newest lines, and can fetch the rest when it wants them. */
const MAX_LINES = 500;

/** One client's place in one pane's output. It holds no lines: each event is read when it is sent. */
export class OutputFeed {
  readonly #logs: CoreLogs;
  readonly #pane: Pick<Pane, 'uid' | 'pane_id'>;
  readonly #wake: () => void;
  readonly #unwatch: () => void;
  #sent: Pick<Output, 'log_id' | 'next' | 'screen' | 'screen_id'> | undefined;
  #changed = true;
  #pause: NodeJS.Timeout | undefined;

  constructor(logs: CoreLogs, { uid, pane_id }: Pane, wake: () => void) {
    this.#logs = logs;
    this.#pane = { uid, pane_id };
    this.#wake = wake;
    this.#unwatch = logs.watch(uid, () => {
      this.#changed = true;
      if (!this.#pause) wake();
    });
  }

  /** The next event, if one is due. */
  take(): Message | undefined {
    if (!this.#changed || this.#pause) return undefined;
    this.#changed = false;
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      if (this.#changed) this.#wake();
    }, THROTTLE_MS);

    const output = this.#read();
    if (!output || this.#isRepeat(output)) return undefined;
    const { log_id, next, screen, screen_id } = output;
    this.#sent = { log_id, next, screen, screen_id };
    this.#changed = next < output.end;
    return { event: { event: 'output', ...this.#pane, ...output } };
  }

  close(): void {
    this.#unwatch();
    clearTimeout(this.#pause);
  }

  #read(): Output | undefined {
    const { uid } = this.#pane;
    try {
      const now = this.#logs.read(uid, { limit: 1 });
      if (this.#sent?.log_id !== now.log_id) return { ...now, lines: [], gaps: [], next: now.end };
      const from = Math.max(this.#sent.next, now.end - MAX_LINES);
      return this.#logs.read(uid, { from, limit: MAX_LINES });
    } catch (error) {
      // The pane was dismissed, which the client hears by pane_removed.
      if (error instanceof RelayError && error.code === 'not_found') return undefined;
      throw error;
    }
  }

  #isRepeat({ log_id, next, screen, screen_id }: Output): boolean {
    const sent = this.#sent;
    const isSamePlace = sent?.log_id === log_id && sent.next === next && sent.screen_id === screen_id;
    return isSamePlace && sent.screen.join('\n') === screen.join('\n');
  }
}
