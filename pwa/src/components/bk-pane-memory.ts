import type { Pane } from '@beckon/shared/protocol/pane';
import { sizeInWords } from '@beckon/shared/protocol/size';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { relay } from '../data/index.ts';

const ASK_EVERY_MS = 10_000;

/** What a pane's processes use. The figure comes with no event, so it is asked for while it is in sight. */
@customElement('bk-pane-memory')
export class PaneMemory extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @state() private bytes: number | undefined;
  private timer: number | undefined;
  private readonly sight = new IntersectionObserver((entries) => {
    clearInterval(this.timer);
    if (!entries.at(-1)?.isIntersecting) return;
    void this.ask();
    this.timer = window.setInterval(() => this.ask(), ASK_EVERY_MS);
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.sight.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.sight.disconnect();
    clearInterval(this.timer);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('pane')) this.bytes = this.pane.memory_bytes;
  }

  protected override render(): TemplateResult {
    const { status, memory_alert: alert } = this.pane;
    const size = this.bytes === undefined ? 'Not measured' : sizeInWords(this.bytes);
    return html`${status === 'exited' ? nothing : html`<p>${size}</p>`}
      ${alert ? html`<p class="bad">${alert.text}</p>` : nothing}`;
  }

  private async ask(): Promise<void> {
    const { uid } = this.pane;
    if (document.hidden) return;
    // Without a link the last figure stays, and the app says elsewhere that the link is down.
    const fresh = await relay.pane(uid).catch(() => undefined);
    if (fresh?.uid === this.pane.uid) this.bytes = fresh.memory_bytes;
  }

  static override styles = baseStyles;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pane-memory': PaneMemory;
  }
}
