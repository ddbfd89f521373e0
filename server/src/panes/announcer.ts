import type { Pane } from '@beckon/shared/protocol/pane';

/** A summary may change with every frame, and each event wakes a phone's radio. */
const SUMMARY_EVERY_MS = 1000;

/** Decides when a pane's change is worth an event. */
export class Announcer {
  readonly #view: () => Pane | undefined;
  readonly #emit: (pane: Pane) => void;
  #announced: { gist: string; chatter: string; at: number } | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(view: () => Pane | undefined, emit: (pane: Pane) => void) {
    this.#view = view;
    this.#emit = emit;
  }

  changed(): void {
    const pane = this.#view();
    if (!pane) return;
    const { lines, memory_bytes, screen_id, summary, draft, title, ...rest } = pane;
    // The key bar of a card needs the screen's id. For other panes it comes with their output.
    const needsScreen = pane.status === 'waiting_input' || pane.detail === 'possibly_waiting';
    const gist = JSON.stringify([rest, draft !== undefined, needsScreen && screen_id]);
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
    this.#emit(pane);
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
