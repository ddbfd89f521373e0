import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { baseStyles } from './base-styles.ts';
import { emit } from './emit.ts';

/** Safari ends a composition before it reports the Enter that ended it, with this code. */
const COMPOSING_KEY_CODE = 229;

/** A growing field and its Send button. */
@customElement('bk-reply-field')
export class ReplyField extends LitElement {
  @property() value = '';
  @property() label = '';
  @property() placeholder = '';
  /** `prose` gets the keyboard's corrections; the others go exactly as typed. */
  @property() kind: 'prose' | 'literal' | 'secret' = 'literal';
  @property({ type: Boolean }) allowEmpty = false;
  /** Nothing can be sent just now, but writing may go on. */
  @property({ type: Boolean }) disabled = false;
  /** The text is on its way and must stay as it is. */
  @property({ type: Boolean }) locked = false;
  @query('.field') private field?: HTMLInputElement | HTMLTextAreaElement;

  override async focus(): Promise<void> {
    await this.updateComplete;
    this.field?.focus();
  }

  private get canSend(): boolean {
    return !this.disabled && !this.locked && (this.allowEmpty || this.value.trim() !== '');
  }

  protected override render(): TemplateResult {
    return html`
      ${this.kind === 'secret' ? this.renderSecret() : this.renderText()}
      <button class="primary" ?disabled=${!this.canSend} @mousedown=${keepKeyboard} @click=${this.send}>Send</button>
    `;
  }

  private renderSecret(): TemplateResult {
    return html`<input class="field" type="password" autocomplete="off" enterkeyhint="send"
      aria-label=${this.label} placeholder=${this.placeholder} .value=${live(this.value)}
      ?readonly=${this.locked} @input=${this.onInput} @keydown=${this.onKeyDown} />`;
  }

  private renderText(): TemplateResult {
    const prose = this.kind === 'prose';
    return html`<div class="sizer" data-text=${this.value}>
      <textarea class="field" rows="1" autocomplete="off" autocapitalize=${prose ? 'sentences' : 'off'}
        autocorrect=${prose ? 'on' : 'off'} spellcheck=${prose ? 'true' : 'false'}
        aria-label=${this.label} placeholder=${this.placeholder} .value=${live(this.value)}
        ?readonly=${this.locked} @input=${this.onInput} @keydown=${this.onKeyDown}></textarea>
    </div>`;
  }

  private async onInput(): Promise<void> {
    this.value = this.field?.value ?? '';
    emit(this, 'bk-edit', this.value);
    // The browser keeps only the caret in view, so a field that grows would push Send under the keyboard.
    await this.updateComplete;
    this.scrollIntoView({ block: 'nearest' });
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return;
    const addsLine = event.shiftKey || matchMedia('(pointer: coarse)').matches;
    if (addsLine && this.kind !== 'secret' && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (!event.repeat) this.send();
  }

  private send(): void {
    if (this.canSend) emit(this, 'bk-send', this.value);
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; align-items: end; gap: 8px; }
      /* An unseen copy of the text gives the field its height. */
      .sizer { position: relative; flex: 1; min-width: 0; }
      .sizer::after {
        content: attr(data-text) ' ';
        display: block;
        max-height: 132px;
        padding: 11px 13px;
        overflow: hidden;
        font: max(1rem, 16px) / 22px var(--font);
        white-space: pre-wrap;
        overflow-wrap: anywhere;
        visibility: hidden;
      }
      textarea { position: absolute; inset: 0; height: 100%; resize: none; }
      textarea:placeholder-shown { overflow: hidden; white-space: nowrap; }
      .field:read-only { color: var(--secondary); }
    `,
  ];
}

/** Were the field to lose focus, the keyboard would close and move the button from under the thumb. */
function keepKeyboard(event: MouseEvent): void {
  event.preventDefault();
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-reply-field': ReplyField;
  }
  interface HTMLElementEventMap {
    'bk-edit': CustomEvent<string>;
    'bk-send': CustomEvent<string>;
  }
}
