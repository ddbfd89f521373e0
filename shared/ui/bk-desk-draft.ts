import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { baseStyles } from './base-styles.ts';
import { emit } from './emit.ts';
import { revealHidden } from './pane-words.ts';
import { PressHold } from './press-hold.ts';
import { TapGuard } from './tap-guard.ts';

const HEADLINES = {
  desk: 'Text typed at the desk is in the way.',
  unfinished: 'Your unfinished reply stands in the pane, unsent.',
  delivered: 'Your reply was typed, but it still stands in the pane, unsent.',
};

export type DraftOrigin = keyof typeof HEADLINES;

/** Text that stands unsent in a pane. Each event carries that text as it was drawn. */
@customElement('bk-desk-draft')
export class DeskDraft extends LitElement {
  @property() text = '';
  @property() origin: DraftOrigin = 'desk';
  @property({ type: Boolean }) sendable = false;
  /** The person has chosen to replace it, with what they send next. */
  @property({ type: Boolean }) replacing = false;
  @property({ type: Boolean }) disabled = false;
  private readonly hold = new PressHold(this);
  private readonly guard = new TapGuard(
    this,
    () => this.text,
    () => this,
  );

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override render(): TemplateResult {
    const { text } = this;
    const disabled = this.disabled || this.guard.settling;
    const send = html`<button ?disabled=${disabled} @click=${() => emit(this, 'bk-send-draft', text)}>Send it</button>`;
    return html`
      <p class="note warn">${HEADLINES[this.origin]}</p>
      <p class="inset" tabindex="0">${revealHidden(text)}</p>
      <div class="actions">
        ${this.sendable ? send : nothing}
        <button aria-pressed=${this.replacing} ?disabled=${disabled}
          @click=${() => emit(this, 'bk-replace-draft', text)}>Replace it</button>
      </div>
      ${this.replacing ? html`<p class="note" role="status">What you send next takes its place. The old text is kept.</p>` : nothing}
    `;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; font-size: var(--size-s); }
      .inset { max-height: 5.4em; padding-block: 6px; overflow-y: auto; }
      [aria-pressed='true'] { border-color: var(--waiting); color: var(--waiting); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-desk-draft': DeskDraft;
  }
  interface HTMLElementEventMap {
    'bk-send-draft': CustomEvent<string>;
    'bk-replace-draft': CustomEvent<string>;
  }
}
