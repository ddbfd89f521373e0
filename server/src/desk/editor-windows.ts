import type { EditorWindow } from '@beckon/shared/protocol/desk';
import { RelayError } from '../relay-error.ts';

const MAX_WINDOWS = 64;
/** Shorter than the time for which a proxy holds a silent request. */
const HOLD_MS = 25_000;

interface Waiting extends EditorWindow {
  finish(pid?: number): void;
}

/** The windows in which the editor bridge runs. Each keeps a request open, and is told through it what to show. */
export class EditorWindows {
  readonly #waiting = new Set<Waiting>();

  /** Gives the shell whose terminal is wanted, or undefined when it is time to ask again. */
  wait(window: EditorWindow, signal: AbortSignal): Promise<number | undefined> {
    if (this.#waiting.size >= MAX_WINDOWS)
      throw new RelayError('rate_limited', `At most ${MAX_WINDOWS} editor windows can be connected.`);
    return new Promise((resolve) => {
      const finish = (pid?: number): void => {
        clearTimeout(timer);
        this.#waiting.delete(waiting);
        resolve(pid);
      };
      const waiting = { ...window, finish };
      const timer = setTimeout(finish, signal.aborted ? 0 : HOLD_MS);
      signal.addEventListener('abort', () => finish());
      this.#waiting.add(waiting);
    });
  }

  /** Shows the first of these processes that is a terminal's shell. Gives the editor's name if there was one. */
  focus(pids: readonly number[], isCandidate: (window: EditorWindow) => boolean): string | undefined {
    // The newest first: a window that asks anew may have left a dead request behind.
    const windows = [...this.#waiting].filter(isCandidate).reverse();
    for (const pid of pids) {
      const window = windows.find(({ terminals }) => terminals.split(',').includes(String(pid)));
      window?.finish(pid);
      if (window) return window.program;
    }
    return undefined;
  }

  stop(): void {
    for (const window of this.#waiting) window.finish();
  }
}
