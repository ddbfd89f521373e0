import type { ReactiveController, ReactiveElement } from 'lit';

/** A tap's click comes a moment after its pointerup. */
const CLICK_MS = 60;
/** A release that is never reported must not hide a question for good. */
const LONGEST_HOLD_MS = 5000;

/** Knows while a finger is down on its host, which puts off rendering until then: see `shouldUpdate`. */
export class PressHold implements ReactiveController {
  pressed = false;
  private readonly host: ReactiveElement;
  private timer: number | undefined;

  constructor(host: ReactiveElement) {
    this.host = host;
    host.addController(this);
    host.addEventListener('pointerdown', this.press, { capture: true });
  }

  hostConnected(): void {
    addEventListener('pointerup', this.lift, { capture: true });
    addEventListener('pointercancel', this.lift, { capture: true });
  }

  hostDisconnected(): void {
    removeEventListener('pointerup', this.lift, { capture: true });
    removeEventListener('pointercancel', this.lift, { capture: true });
  }

  private readonly press = (event: PointerEvent): void => {
    // A context menu swallows the release of any other button.
    if (event.button !== 0) return;
    this.pressed = true;
    this.releaseIn(LONGEST_HOLD_MS);
  };

  private readonly lift = (): void => {
    if (this.pressed) this.releaseIn(CLICK_MS);
  };

  private releaseIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => {
      this.pressed = false;
      this.host.requestUpdate();
    }, ms);
  }
}
