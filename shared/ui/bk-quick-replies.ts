import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { baseStyles } from './base-styles.ts';
import { emit } from './emit.ts';
import { TapGuard } from './tap-guard.ts';

/** The saved quick replies, as buttons. They wrap, or with the attribute `oneline` scroll sideways. */
@customElement('bk-quick-replies')
export class QuickReplyButtons extends LitElement {
  @property({ attribute: false }) replies: readonly string[] = [];
  /** What a tap would reply to: the pane's `turn_id`. */
  @property() subject: string | undefined;
  @property({ type: Boolean }) disabled = false;
  /** Each tap starts the guard's wait again, which makes a double tap one. */
  @state() private taps = 0;
  private offerAtPress: string | undefined;
  private readonly guard = new TapGuard(
    this,
    () => this.offer,
    () => this,
  );

  private get offer(): string {
    return JSON.stringify([this.subject, this.replies, this.taps]);
  }

  protected override render(): TemplateResult {
    const disabled = this.disabled || this.guard.settling;
    return html`<div role="group" aria-label="Quick replies" @pointerdown=${this.press}>
      ${this.replies.map(
        (text) => html`<button title=${text} ?disabled=${disabled}
          @click=${(event: MouseEvent) => this.tap(event, text)}><span class="clip">${text}</span></button>`,
      )}
    </div>`;
  }

  private press(): void {
    this.offerAtPress = this.offer;
  }

  private tap(event: MouseEvent, text: string): void {
    // A finger may rest on a button for longer than the guard waits. A key's click has no `detail`.
    const changedUnderFinger = event.detail > 0 && this.offerAtPress !== this.offer;
    if (changedUnderFinger || this.isUpdatePending) return;
    this.taps++;
    emit(this, 'bk-quick-reply', text);
  }

  static override styles = [
    baseStyles,
    css`
      :host { min-width: 0; font-size: var(--size-s); }
      div { display: flex; flex-wrap: wrap; gap: 0 6px; }
      :host([oneline]) div { flex-wrap: nowrap; overflow-x: auto; scrollbar-width: thin; }
      /* The pill is small; the button around it is a whole tap high. */
      button { flex: none; min-width: var(--tap); max-width: min(100%, 32ch); padding: 0; border: 0; background: none; outline-offset: -2px; }
      span { flex: 1; padding: 5px 12px; border: 1px solid var(--border-strong); border-radius: 16px; background: var(--raised); }
      @media (hover: hover) {
        button:hover:enabled span { border-color: var(--field-border); }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-quick-replies': QuickReplyButtons;
  }
  interface HTMLElementEventMap {
    'bk-quick-reply': CustomEvent<string>;
  }
}
