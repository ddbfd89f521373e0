import type { ReactiveController, ReactiveElement } from 'lit';

/** Longer than a tap that is already on its way, shorter than it takes to read a question. */
export const SETTLE_MS = 400;
/** A smaller move leaves the same button under the thumb. */
const SHIFT_PX = 4;
/** What grows at the bottom moves no button. */
const EDGES = ['top', 'left', 'right'] as const;

const guards = new Set<TapGuard>();
const resizes = new ResizeObserver(noticeShifts);

/** Call after changing what lies around guarded elements. A change of size is noticed unasked. */
export function noticeShifts(): void {
  for (const guard of guards) guard.measure();
}

/** Says when its host has just appeared, changed its subject, or been moved by anything but scrolling. */
export class TapGuard implements ReactiveController {
  settling = true;
  private readonly host: ReactiveElement;
  private readonly subjectOf: () => string | undefined;
  private readonly targetOf: () => Element | null;
  private subject: string | undefined;
  private place: DOMRect | undefined;
  private timer: number | undefined;
  /** Set until the frame that shows whether a shift lasts. */
  private frame: number | undefined;
  private isDrawn = false;
  private surroundings: Element[] = [];

  /** `subjectOf` says what a tap would act on; `targetOf` gives the part whose position matters. */
  constructor(host: ReactiveElement, subjectOf: () => string | undefined, targetOf: () => Element | null) {
    this.host = host;
    this.subjectOf = subjectOf;
    this.targetOf = targetOf;
    host.addController(this);
  }

  hostConnected(): void {
    guards.add(this);
    this.surroundings = withAncestors(this.host);
    for (const element of this.surroundings) {
      resizes.observe(element);
      element.addEventListener('scroll', this.followScroll, { passive: true });
    }
    addEventListener('scroll', this.followScroll, { passive: true });
    requestAnimationFrame(() => {
      this.isDrawn = true;
      this.measure();
    });
    this.unsettle();
  }

  hostDisconnected(): void {
    guards.delete(this);
    for (const element of this.surroundings) {
      const shared = [...guards].some((guard) => guard.surroundings.includes(element));
      if (!shared) resizes.unobserve(element);
      element.removeEventListener('scroll', this.followScroll);
    }
    removeEventListener('scroll', this.followScroll);
    clearTimeout(this.timer);
  }

  hostUpdate(): void {
    const subject = this.subjectOf();
    if (subject !== this.subject) this.unsettle();
    this.subject = subject;
  }

  hostUpdated(): void {
    this.measure();
  }

  measure(): void {
    // Until it has been drawn it cannot have moved, and asking would lay the page out once for each card.
    if (!this.isDrawn) return;
    const before = this.place;
    this.followScroll();
    if (before === undefined || this.frame !== undefined || !this.hasLeft(before)) return;
    // A neighbour that is being redrawn is empty for a moment. A shift that is never painted starts no wait.
    this.setSettling(true);
    this.frame = requestAnimationFrame(() => {
      this.frame = undefined;
      this.followScroll();
      if (this.hasLeft(before)) this.unsettle();
      else this.setSettling(this.timer !== undefined);
    });
  }

  private hasLeft(before: DOMRect): boolean {
    const now = this.place ?? before;
    return EDGES.some((edge) => Math.abs(now[edge] - before[edge]) > SHIFT_PX);
  }

  private readonly followScroll = (): void => {
    this.place = this.targetOf()?.getBoundingClientRect();
  };

  private unsettle(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.timer = undefined;
      this.setSettling(this.frame !== undefined);
    }, SETTLE_MS);
    this.setSettling(true);
  }

  private setSettling(settling: boolean): void {
    if (settling === this.settling) return;
    this.settling = settling;
    this.host.requestUpdate();
  }
}

function withAncestors(element: Element): Element[] {
  const parent = element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement;
  return parent ? [element, ...withAncestors(parent)] : [element];
}
