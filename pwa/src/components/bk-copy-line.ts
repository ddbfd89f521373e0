import { baseStyles } from '@beckon/shared/ui/base-styles';
import { copyText } from '@beckon/shared/ui/copy-text';
import { icon } from '@beckon/shared/ui/icons';
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';

/** A command, and a button that copies it. It says so itself, as a toast would lie behind a dialog. */
@customElement('bk-copy-line')
export class CopyLine extends LitElement {
  @property() text = '';
  @property() label = 'Copy the command';
  @state() private copied: boolean | undefined;
  @query('div') private frame!: HTMLElement;

  protected override render(): TemplateResult {
    const outcome = this.copied ? 'Copied' : 'The browser would not copy. Select it by hand.';
    return html`<div class="row">
        <pre class="grow">${revealHidden(this.text)}</pre>
        <button type="button" class="quiet square" aria-label=${this.label} title=${this.label} @click=${this.copy}>
          <span class="row ${this.copied ? 'good' : ''}">${icon(this.copied ? 'check' : 'copy')}</span>
        </button>
      </div>
      <p role="status" class=${this.copied === false ? 'note bad' : 'unseen'}>${this.copied === undefined ? '' : outcome}</p>`;
  }

  private async copy(): Promise<void> {
    this.copied = await copyText(this.text, this.frame);
  }

  static override styles = [
    baseStyles,
    css`
      :host { position: relative; }
      div { padding-left: 12px; border: 1px solid var(--border); border-radius: var(--radius); background: var(--background); }
      pre { padding: 8px 0; white-space: pre-wrap; overflow-wrap: anywhere; user-select: all; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-copy-line': CopyLine;
  }
}
