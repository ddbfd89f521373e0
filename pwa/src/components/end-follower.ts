import type { ReactiveControllerHost } from 'lit';

/** Closer to the end than this counts as at the end. */
const END_SLACK_PX = 24;
/** A scroll this soon after a wheel, a finger or a key is the reader's. */
const GESTURE_MS = 500;

export interface Followed {
  scroller(): HTMLElement;
  content(): { following: boolean };
  /** Whether the end of what is drawn is the true end. */
  reachesEnd(): boolean;
}

/** Keeps a scrolling view at its end, until the reader scrolls away. */
export class EndFollower {
  /** For the scroller's wheel, touchmove, keydown and mousedown events. */
  readonly gesture = { passive: true, handleEvent: () => this.noteGesture() };
  private readonly host: ReactiveControllerHost & HTMLElement & { hasUpdated: boolean };
  private readonly followed: Followed;
  private lastScrollTop = 0;
  private gestureAt = Number.NEGATIVE_INFINITY;

  constructor(host: EndFollower['host'], followed: Followed) {
    this.host = host;
    this.followed = followed;
    const resizes = new ResizeObserver(() => this.keepToEnd());
    host.addController({
      hostConnected: () => resizes.observe(host),
      hostDisconnected: () => resizes.disconnect(),
    });
  }

  keepToEnd(): void {
    if (!this.host.hasUpdated || !this.followed.content().following) return;
    const scroller = this.followed.scroller();
    scroller.scrollTop = scroller.scrollHeight;
    this.lastScrollTop = scroller.scrollTop;
  }

  get atEnd(): boolean {
    const { scrollTop, scrollHeight, clientHeight } = this.followed.scroller();
    return scrollHeight - scrollTop - clientHeight < END_SLACK_PX;
  }

  readonly onScroll = (): void => {
    const { atEnd } = this;
    const { scrollTop } = this.followed.scroller();
    const rise = this.lastScrollTop - scrollTop;
    this.lastScrollTop = scrollTop;
    const content = this.followed.content();
    const { following } = content;
    content.following = atEnd ? following || this.followed.reachesEnd() : following && !this.isReaders(rise);
    if (content.following !== following) this.host.requestUpdate();
    else if (!atEnd) this.keepToEnd();
  };

  private noteGesture(): void {
    this.gestureAt = performance.now();
  }

  /**
   * The browser too scrolls up, when the view is taller for an instant, as between two cards.
   * It cannot go further than the view can grow, so a longer jump is a screen reader's or Find's.
   */
  private isReaders(rise: number): boolean {
    const scroller = this.followed.scroller();
    const byHand = performance.now() - this.gestureAt < GESTURE_MS || scroller.matches(':active');
    return rise > (byHand ? 0 : innerHeight - scroller.clientHeight);
  }
}
