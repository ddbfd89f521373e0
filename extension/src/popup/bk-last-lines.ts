import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { drawLine, terminalStyles } from '@beckon/shared/ui/terminal/draw-line';
import { plainText } from '@beckon/shared/ui/terminal/runs';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { ask } from '../common/requests.ts';

/** The end of a pane's output. The few lines that come with the pane stand in until more have been fetched. */
@customElement('bk-last-lines')
export class LastLines extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @property() relayId = '';
  @property({ type: Boolean }) open = false;
  @state() private fetched: readonly string[] | undefined;
  @query('.lines') private box?: HTMLElement;
  private fetchedFor: string | undefined;

  async toggle(): Promise<void> {
    this.open = !this.open;
    await this.updateComplete;
    this.scrollIntoView({ block: 'nearest' });
  }

  protected override willUpdate(): void {
    if (this.open && this.fetchedFor !== this.pane.screen_id) void this.fetch();
  }

  protected override render(): TemplateResult {
    const lines = withoutBlankRuns(this.fetched ?? this.pane.lines);
    const drawn = guard([lines.join('\n')], () => lines.map((line) => drawLine(line)));
    return html`
      <div class="row">
        <button class="quiet" aria-expanded=${this.open} @click=${this.toggle}>${icon('next')} Last lines</button>
        <slot></slot>
      </div>
      ${this.open ? html`<div class="lines inset" role="group" aria-label="Last lines" tabindex="0">${drawn}</div>` : nothing}
    `;
  }

  protected override updated(changed: PropertyValues): void {
    if (this.box && (changed.has('open') || changed.has('fetched')))
      this.box.scrollTop = this.box.scrollHeight;
  }

  private async fetch(): Promise<void> {
    const { uid, screen_id: screenId } = this.pane;
    this.fetchedFor = screenId;
    const lines = await ask('lastLines', this.relayId, uid).catch(() => undefined);
    if (this.fetchedFor === screenId) this.fetched = lines;
  }

  static override styles = [
    baseStyles,
    terminalStyles,
    css`
      .row { font-size: var(--size-s); }
      button.quiet { --tap: 28px; gap: 2px; flex: none; margin: 0 auto 0 -8px; padding: 0 8px 0 4px; font-weight: 400; }
      button.quiet[aria-expanded='true'] { background: none; color: var(--secondary); }
      [aria-expanded='true'] .icon { rotate: 90deg; }
      /* A fixed height, so that nothing moves when more lines arrive. */
      .lines { height: 96px; margin-bottom: 4px; padding: 6px 10px; overflow-y: auto; font-size: var(--size-xs); white-space: normal; }
    `,
  ];
}

/** A full-screen program leaves much of its screen empty. */
function withoutBlankRuns(lines: readonly string[]): string[] {
  const isBlank = (line = '') => plainText(line).trim() === '';
  const kept = lines.filter((line, index) => !isBlank(line) || !isBlank(lines[index - 1]));
  return isBlank(kept.at(-1)) ? kept.slice(0, -1) : kept;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-last-lines': LastLines;
  }
}
