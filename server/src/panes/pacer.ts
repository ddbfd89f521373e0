/**
 * When to look at a pane, counted from its last output. The first is short enough to feel instant, and long
 * enough for most frames to be whole. The rest catch a program that prints its question and reads later.
 */
const LOOK_AFTER_MS = [20, 100, 400, 1000, 2000] as const;
/** A spinner is never quiet. */
const MAX_WAIT_MS = 200;

const STILL_STAGE = 2;
export const STILL_MS = LOOK_AFTER_MS[STILL_STAGE];
export const AT_REST_MS = LOOK_AFTER_MS[3];

/** Calls back when a pane's output has paused, again as the pause grows, and now and then if it never does. */
export class Pacer {
  readonly #look: (quietMs: number) => void;
  readonly #stillMs: () => number;
  #timer: NodeJS.Timeout | undefined;
  #reminder: NodeJS.Timeout | undefined;
  #stage = 0;
  #waitingSince: number | undefined;
  #stopped = false;

  /** The stage `STILL_MS` really comes after `stillMs`, and those after it move with it. */
  constructor(look: (quietMs: number) => void, stillMs: () => number) {
    this.#look = look;
    this.#stillMs = stillMs;
  }

  get isPending(): boolean {
    return this.#timer !== undefined;
  }

  stir(): void {
    const now = performance.now();
    this.#waitingSince ??= now;
    if (now - this.#waitingSince >= MAX_WAIT_MS) {
      this.#waitingSince = now;
      setImmediate(() => this.#stopped || this.#look(0));
    }
    if (this.#stage === 0 && this.#timer) this.#timer.refresh();
    else this.#enter(0);
  }

  /** For output that is no news: the looks of a short pause are left out. */
  stirSlightly(): void {
    if (this.#waitingSince !== undefined) return;
    if (this.#stage === STILL_STAGE && this.#timer) this.#timer.refresh();
    else this.#enter(STILL_STAGE);
  }

  /** Calls back at that time, whatever the output does. It replaces the reminder before. */
  remind(at: number | undefined, callback: () => void): void {
    clearTimeout(this.#reminder);
    if (at !== undefined) this.#reminder = setTimeout(callback, Math.max(at - Date.now(), 0) + 1);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#reminder);
    clearTimeout(this.#timer);
  }

  #enter(stage: number): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#stage = stage;
    const quietMs = LOOK_AFTER_MS[stage];
    if (quietMs === undefined || this.#stopped) return;
    this.#timer = setTimeout(
      () => {
        this.#waitingSince = undefined;
        this.#enter(stage + 1);
        this.#look(quietMs);
      },
      (quietMs === STILL_MS ? this.#stillMs() : quietMs) - (LOOK_AFTER_MS[stage - 1] ?? 0),
    );
  }
}
