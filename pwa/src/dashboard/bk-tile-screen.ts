import { drawLine, terminalStyles } from '@beckon/shared/ui/terminal/draw-line';
import { plainText } from '@beckon/shared/ui/terminal/runs';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { live } from '../data/index.ts';
import { ScreenFeed, type Viewer } from './screen-feed.ts';

const LINE_PX = 15;

const feed = new ScreenFeed((uid, watcher) => live.watch(uid, watcher));

/** The end of a pane's screen. It takes output only while it is in view, and holds no more than it shows. */
@customElement('bk-tile-screen')
export class TileScreen extends LitElement implements Viewer {
  @property() uid = '';
  /** Shown until the screen itself has come. */
  @property({ attribute: false }) lastLines: readonly string[] = [];
  @query('div') private box?: HTMLElement;
  private screen: readonly string[] | undefined;
  private rows = 0;
  private drawn: { line: string; element: HTMLElement }[] = [];

  private readonly sight = new IntersectionObserver((entries) => {
    feed.setInView(this, this.isConnected && entries.at(-1)?.isIntersecting === true);
  });
  private readonly size = new ResizeObserver(([entry]) => {
    this.rows = Math.floor((entry?.contentRect.height ?? 0) / LINE_PX);
    this.draw();
  });

  override connectedCallback(): void {
    super.connectedCallback();
    this.sight.observe(this);
    this.size.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.sight.disconnect();
    this.size.disconnect();
    feed.setInView(this, false);
  }

  paint(screen: readonly string[]): void {
    this.screen = screen;
    this.draw();
  }

  protected override shouldUpdate(): boolean {
    if (this.hasUpdated && this.drawn.length === 0) this.draw();
    return !this.hasUpdated;
  }

  protected override render(): TemplateResult {
    return html`<div></div>`;
  }

  /** A line that has only moved up keeps its element. */
  private draw(): void {
    const { box } = this;
    if (!box) return;
    const hasText = (line: string) => plainText(line).trim() !== '';
    // The screen of a pane that has closed has become its log.
    const all = this.screen?.some(hasText) ? this.screen : this.lastLines;
    const end = all.findLastIndex(hasText) + 1;
    const spare = this.drawn;
    this.drawn = all.slice(Math.max(0, end - this.rows), end).map((line) => {
      const index = spare.findIndex((old) => old.line === line);
      const [kept] = index < 0 ? [] : spare.splice(index, 1);
      return kept ?? { line, element: drawLine(line.trimEnd()) };
    });
    for (const { element } of spare) element.remove();
    for (const [index, { element }] of this.drawn.entries()) {
      const present = box.children[index] ?? null;
      if (present !== element) box.insertBefore(element, present);
    }
  }

  static override styles = [
    terminalStyles,
    css`
      /* Its content never changes its size, so output moves nothing around it. */
      :host { display: flex; flex-direction: column; justify-content: end; contain: strict; background: var(--background); font-size: 11px; }
      :host { border: solid var(--background); border-width: 6px 10px; }
      div { flex: 1 0 auto; }
      .text { min-height: 15px; line-height: 15px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-tile-screen': TileScreen;
  }
}
