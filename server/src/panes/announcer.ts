import type { Pane } from '@beckon/shared/protocol/pane';

/** A summary may change with every frame, and each event wakes a phone's radio. */
const SUMMARY_EVERY_MS = 1000;

/** The key bar of a card needs the screen's id. For other panes it comes with their output. */
export function needsScreenId({ status, detail }: Pane): boolean {
  return status === 'waiting_input' || detail === 'possibly_waiting';
}

/** Decides when a pane's change is worth an event. */
export class Announcer {
  readonly #view: () => Pane | undefined;
  readonly #emit: () => void;
  #announced: { gist: string; chatter: string; at: number } | undefined;
  #timer: NodeJS.Timeout | undefined;

  /** `view` may leave out the pane's lines, and its screen's id unless that is needed. */
  constructor(view: () => Pane | undefined, emit: () => void) {
    this.#view = view;
    this.#emit = emit;
  }

  changed(): void {
    const pane = this.#view();
    if (!pane) return;
    const { lines, memory_bytes, screen_id, summary, draft, title, ...rest } = pane;
    const gist = JSON.stringify([rest, draft !== undefined, needsScreenId(pane) && screen_id]);
    const chatter = JSON.stringify([summary, draft, title]);

    const now = performance.now();
    const last = this.#announced;
    if (last?.gist === gist) {
      if (last.chatter === chatter) return;
      const wait = last.at + SUMMARY_EVERY_MS - now;
      if (wait > 0) {
        this.#later(wait);
        return;
      }
    }
    this.#announced = { gist, chatter, at: now };
    this.#emit();
  }

  /** The next change is announced, whatever it is. */
  reset(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#announced = undefined;
  }

  #later(wait: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.changed();
    }, wait);
  }
}
