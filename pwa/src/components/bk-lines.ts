import { baseStyles } from '@beckon/shared/ui/base-styles';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { drawLine, terminalStyles } from '@beckon/shared/ui/terminal/draw-line';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';

/** A few lines of a pane, in their colours. */
@customElement('bk-lines')
export class Lines extends LitElement {
  @property({ attribute: false }) lines: readonly string[] = [];

  protected override render(): TemplateResult {
    return html`<div class="inset">${this.lines.map((line) => drawLine(line))}</div>`;
  }

  protected override updated(): void {
    noticeShifts();
  }

  static override styles = [baseStyles, terminalStyles, css`.inset { font-size: var(--size-xs); }`];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-lines': Lines;
  }
}
