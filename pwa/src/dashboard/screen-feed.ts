import type { Output } from '@beckon/shared/protocol/output';

/** Each change of the watched panes is a new connection, so it waits until scrolling has paused. */
const REST_MS = 150;
/** The relay's limit for one stream. */
const MAX_WATCHED = 100;
/** Five pictures a second look live in a small tile. */
const REPAINT_MS = 200;
/** More would make a frame late. The others have their turn in the next frames. */
const PAINTS_PER_FRAME = 3;

type Watch = (uid: string, watcher: (output: Output) => void) => () => void;

export interface Viewer {
  readonly uid: string;
  paint(screen: readonly string[]): void;
}

interface Watched {
  readonly stop: () => void;
  /** Only the newest screen waits to be painted. */
  screen?: readonly string[];
  paintedAt: number;
}

/** Brings their screens to the tiles in view, a few in each frame. */
export class ScreenFeed {
  private readonly watch: Watch;
  private readonly inView = new Set<Viewer>();
  private readonly watched = new Map<Viewer, Watched>();
  private restTimer: number | undefined;
  private frame: number | undefined;

  constructor(watch: Watch) {
    this.watch = watch;
  }

  setInView(viewer: Viewer, isInView: boolean): void {
    if (isInView === this.inView.has(viewer)) return;
    if (isInView) this.inView.add(viewer);
    else this.inView.delete(viewer);
    // A tile that is back before its watch has ended may have a screen waiting.
    this.frame ??= requestAnimationFrame(this.paintSome);
    clearTimeout(this.restTimer);
    this.restTimer = window.setTimeout(() => this.rewatch(), REST_MS);
  }

  private rewatch(): void {
    for (const [viewer, { stop }] of this.watched) {
      if (this.inView.has(viewer)) continue;
      stop();
      this.watched.delete(viewer);
    }
    for (const viewer of this.inView) {
      if (this.watched.has(viewer) || this.watched.size >= MAX_WATCHED) continue;
      const stop = this.watch(viewer.uid, ({ screen }) => {
        entry.screen = screen;
        this.frame ??= requestAnimationFrame(this.paintSome);
      });
      const entry: Watched = { stop, paintedAt: -REPAINT_MS };
      this.watched.set(viewer, entry);
    }
  }

  private readonly paintSome = (now: number): void => {
    const waiting = [...this.watched].filter(([viewer, { screen }]) => screen && this.inView.has(viewer));
    const due = waiting
      .filter(([, { paintedAt }]) => now - paintedAt >= REPAINT_MS)
      .sort(([, a], [, b]) => a.paintedAt - b.paintedAt)
      .slice(0, PAINTS_PER_FRAME);
    for (const [viewer, entry] of due) {
      viewer.paint(entry.screen ?? []);
      entry.screen = undefined;
      entry.paintedAt = now;
    }
    this.frame = waiting.length > due.length ? requestAnimationFrame(this.paintSome) : undefined;
  };
}
