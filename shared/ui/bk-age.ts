import { LitElement } from 'lit';
import { customElement, property } from 'lit/decorators.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** How long ago something was. It wakes only when its words are due to change. */
@customElement('bk-age')
export class Age extends LitElement {
  @property() since = '';
  /** What to say during the first minute. */
  @property() fresh = 'now';
  private timer: number | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.timer);
  }

  protected override render(): string {
    // This device's clock may be behind the relay's.
    const age = Math.max(0, Date.now() - Date.parse(this.since)) || 0;
    const [unit, word] = unitFor(age);
    clearTimeout(this.timer);
    if (this.isConnected) this.timer = window.setTimeout(() => this.requestUpdate(), unit - (age % unit));
    return age < MINUTE ? this.fresh : `${Math.floor(age / unit)} ${word}`;
  }
}

function unitFor(age: number): [ms: number, word: string] {
  if (age < HOUR) return [MINUTE, 'min'];
  return age < DAY ? [HOUR, 'h'] : [DAY, 'd'];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-age': Age;
  }
}
