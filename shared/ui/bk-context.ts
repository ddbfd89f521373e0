import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { baseStyles } from './base-styles.ts';
import { classifyLines } from './diff-lines.ts';
import { icon } from './icons.ts';
import { revealHidden } from './pane-words.ts';

/** More would push the buttons off a phone's screen. */
const FOLDED_LINES = 14;
const PADDING_PX = 10;

/** What is being approved: a command, diff or plan. It never cuts a line, and says when some are out of sight. */
@customElement('bk-context')
export class Context extends LitElement {
  @property() text = '';
  /** Scrolls within the height that it is given, and folds nothing. */
  @property({ type: Boolean, reflect: true }) scrolls = false;
  @state() private unfolded = false;
  @state() private moreBelow = false;
  @query('pre') private block?: HTMLElement;
  private readonly resizes = new ResizeObserver(() => this.measure());

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizes.disconnect();
  }

  protected override render(): TemplateResult {
    const lines = revealHidden(this.text).split(/\r?\n/);
    const kinds = classifyLines(lines);
    // The button takes the room of two lines, so hiding fewer gains nothing.
    const foldable = !this.scrolls && lines.length > FOLDED_LINES + 2;
    const shown = foldable && !this.unfolded ? lines.slice(0, FOLDED_LINES) : lines;
    const rows = shown.map((line, index) => html`<span class=${kinds[index] ?? 'plain'}>${line}\n</span>`);
    return html`
      <pre tabindex=${this.scrolls ? 0 : nothing} @scroll=${this.measure}>${rows}</pre>
      ${foldable ? this.renderFold(lines.length - FOLDED_LINES) : nothing}
      ${this.moreBelow ? html`<p class="more row warn">${icon('down')} More below</p>` : nothing}
    `;
  }

  protected override updated(): void {
    this.measure();
  }

  /** A phone shows no scroll bar, and the end of a command must not go unnoticed. */
  private measure(): void {
    if (!this.scrolls || !this.block) return;
    const { scrollHeight, scrollTop, clientHeight } = this.block;
    this.moreBelow = scrollHeight - scrollTop - clientHeight > PADDING_PX;
  }

  private renderFold(hidden: number): TemplateResult {
    return html`<button class="quiet" @click=${this.toggle}>
      ${this.unfolded ? 'Show less' : `Show ${hidden} hidden lines`}
    </button>`;
  }

  private toggle(): void {
    this.unfolded = !this.unfolded;
  }

  static override styles = [
    baseStyles,
    css`
      :host { overflow: hidden; border: 1px solid var(--border); border-radius: var(--radius); background: var(--background); }
      pre { padding: ${PADDING_PX}px 0; line-height: 1.5; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
      :host([scrolls]) { position: relative; display: flex; flex-direction: column; }
      :host([scrolls]) pre { overflow-y: auto; outline-offset: -2px; }
      .more {
        position: absolute;
        right: 0;
        bottom: 0;
        gap: 4px;
        padding: 2px 10px;
        border-top-left-radius: var(--radius);
        background: var(--raised);
        font-size: var(--size-xs);
        pointer-events: none;
      }
      /* The hanging indent tells a wrapped line from a new one. */
      span { display: block; padding: 0 12px 0 calc(12px + 2ch); text-indent: -2ch; }
      .added { background: color-mix(in srgb, var(--success) 10%, transparent); color: var(--success); }
      .removed { background: color-mix(in srgb, var(--error) 10%, transparent); color: var(--error); }
      .hunk { color: var(--secondary); }
      :host button.quiet { width: 100%; border-top-color: var(--border); border-radius: 0; color: var(--link); outline-offset: -2px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-context': Context;
  }
}
