import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { follow } from '@beckon/shared/ui/state/store';
import { drawLine, terminalStyles } from '@beckon/shared/ui/terminal/draw-line';
import { findLinks, type Link } from '@beckon/shared/ui/terminal/links';
import { plainText } from '@beckon/shared/ui/terminal/runs';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { PaneLog } from '../data/pane-log.ts';
import { EndFollower } from './end-follower.ts';
import { countLines, renderGaps, renderStart } from './log-marks.ts';
import { LogRows } from './log-rows.ts';
import { LogWindow, type WindowParts } from './log-window.ts';

/** A line to show, and the text in it to highlight. */
export interface Found {
  readonly line: number;
  readonly text: string;
}

const LINE_HEIGHT = 1.4;

/** A pane's whole log and its screen, as one scroll. It follows the end until it is scrolled, and then holds its place. */
@customElement('bk-terminal')
export class Terminal extends LitElement {
  /** Set once, before the element is connected. */
  @property({ attribute: false }) log!: PaneLog;
  @property({ type: Boolean }) screenOnly = false;
  @property({ type: Boolean, reflect: true }) wrap = true;
  @property({ type: Number }) textSize = 13;
  @property({ attribute: false }) found: Found | undefined;
  @query('.scroll', true) private scroller!: HTMLElement;
  @query('.above', true) private above!: HTMLElement;
  @query('.lines', true) private lines!: HTMLElement;
  @query('.below', true) private below!: HTMLElement;
  private rows = new LogRows([]);
  /** Stands until the line has loaded, since its neighbours change their height as they do. */
  private jump: number | undefined;
  private readonly window = new LogWindow();
  private readonly resizes = new ResizeObserver(() => this.requestUpdate());
  private readonly end = new EndFollower(this, {
    scroller: () => this.scroller,
    content: () => this.log,
    reachesEnd: () => true,
  });

  /** The unbroken stretch around the reader that is in memory, without colour. */
  get text(): string {
    const { head, held } = this.log;
    if (!head) return '';
    const reading = Math.min(this.rows.lineAt(this.window.top), head.end - 1);
    const stretches = this.screenOnly ? [] : held.stretches();
    const stretch = stretches.find(({ from, lines }) => reading >= from && reading < from + lines.length);
    const reachesScreen = !stretch || stretch.from + stretch.lines.length === head.end;
    return [...(stretch?.lines ?? []), ...(reachesScreen ? this.screen : [])].map(plainText).join('\n');
  }

  private get screen(): readonly string[] {
    const screen = this.log.head?.screen ?? [];
    return screen.slice(0, screen.findLastIndex((line) => plainText(line).trim() !== '') + 1);
  }

  /** In whole pixels, so that rows come and go without moving the others by a fraction. */
  private get rowHeight(): number {
    return Math.round(this.textSize * LINE_HEIGHT);
  }

  private get parts(): WindowParts {
    return { scroller: this.scroller, above: this.above, lines: this.lines, below: this.below };
  }

  override connectedCallback(): void {
    if (!this.hasUpdated) follow(this, this.log);
    super.connectedCallback();
    this.resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizes.disconnect();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const { log, screenOnly } = this;
    if (changed.has('screenOnly')) this.toEnd();
    if (changed.has('found') && this.found) this.jump = this.found.line;
    if (this.jump !== undefined) log.following = false;

    const end = log.head?.end ?? 0;
    // Even an empty screen has a row when lines are missing above it, to carry their mark.
    const endsInHole = !screenOnly && (log.available.at(-1)?.to ?? log.head?.first ?? 0) < end;
    const screen = { from: end, to: end + Math.max(this.screen.length, Number(endsInHole)) };
    this.rows = new LogRows(screenOnly ? [screen] : [...log.available, screen]);
    const goal = this.jump ?? (log.following ? 'end' : undefined);
    this.window.plan(this.hasUpdated ? this.parts : undefined, this.rows, this.rowHeight, goal);
  }

  protected override render(): TemplateResult {
    const { log, screenOnly, found } = this;
    const { gesture } = this.end;
    const { from, to } = this.window;
    return html`
      <div class="scroll" tabindex="0" role="region" aria-label=${screenOnly ? 'Screen' : 'Log'} @scroll=${this.onScroll}
        @wheel=${gesture} @touchmove=${gesture} @keydown=${gesture} @mousedown=${gesture}>
        <div class="above"></div>
        <div class="lines">${guard([from, to, log.revision, screenOnly, found], () => this.renderRows())}</div>
        <div class="below"></div>
        ${this.renderAbsence()}
      </div>
      ${log.error ? html`<p class="note bad failure" role="alert">${log.error}</p>` : nothing}
      ${log.following ? nothing : this.renderWays()}
    `;
  }

  protected override firstUpdated(): void {
    this.scroller.addEventListener('keydown', (event) => this.onKeyDown(event));
  }

  protected override updated(changed: PropertyValues<this>): void {
    const { log, rows, lines, jump } = this;
    this.scroller.style.fontSize = `${this.textSize}px`;
    this.scroller.style.setProperty('--row', `${this.rowHeight}px`);
    // Scrolled sideways, the view would snap back whenever the widest line left it.
    if (changed.has('wrap') || changed.has('textSize') || changed.has('screenOnly'))
      lines.style.minWidth = '';
    else if (!this.wrap && this.scroller.scrollLeft > 0) lines.style.minWidth = `${lines.offsetWidth}px`;
    this.window.settle(this.parts);
    this.end.keepToEnd();

    if (!log.head) return;
    const { from, to } = this.window;
    if (!this.screenOnly) log.show({ from: rows.lineAt(from), to: rows.lineAt(to - 1) + 1 });
    if (jump === undefined) return;
    const hasArrived = this.textOf(rows.lineAt(rows.rowOf(jump))) !== undefined;
    if (log.error || (hasArrived && (log.current || log.offline))) this.jump = undefined;
  }

  private textOf(number: number): string | undefined {
    const { head, held } = this.log;
    return head && number >= head.end ? (head.screen[number - head.end] ?? '') : held.at(number);
  }

  private renderRows(): TemplateResult | typeof nothing {
    const { rows } = this;
    const { head } = this.log;
    const { from, to } = this.window;
    if (!head) return nothing;
    const numbers = Array.from({ length: Math.max(0, to - from) }, (_, index) => rows.lineAt(from + index));
    const links = findLinks(
      numbers.map((number) => plainText(this.textOf(number) ?? '')),
      head.cols,
    );
    const gapsBefore = (number: number) =>
      this.screenOnly ? nothing : renderGaps(head, number, rows.skippedBefore(number, head.first));
    return html`
      ${from === 0 && !this.screenOnly ? renderStart(head) : nothing}
      ${repeat(
        numbers,
        (number) => number,
        (number, index) => html`${gapsBefore(number)}${this.renderLine(number, links[index] ?? [])}`,
      )}
      ${to === rows.count && !numbers.includes(head.end) ? gapsBefore(head.end) : nothing}
    `;
  }

  private renderLine(number: number, links: Link[]): TemplateResult {
    const line = this.textOf(number);
    const found = this.found?.line === number ? this.found.text : undefined;
    const drawn = guard([line, found, links.map(({ href }) => href).join(' ')], () =>
      line === undefined ? nothing : drawLine(line, links, found),
    );
    const look = line === undefined ? 'pending' : found === undefined ? '' : 'found';
    return html`<div data-line=${number} class=${look}>${drawn}</div>`;
  }

  private renderAbsence(): TemplateResult | typeof nothing {
    const { head, offline, restored } = this.log;
    if (head && this.rows.count === 0) return html`<p class="note edge">Nothing has been printed yet.</p>`;
    if (head || !offline || !restored) return nothing;
    return html`<p class="note edge">The output loads when the relay can be reached.</p>`;
  }

  private renderWays(): TemplateResult {
    const { top } = this.window;
    const toStart = html`<button title="Go to the start" @click=${() => this.jumpTo(0)}>
      ${icon('up')} ${countLines(top, 'more ')} above
    </button>`;
    return html`<div class="ways row">
      ${top > 0 ? toStart : nothing}
      <button @click=${this.toEnd}>${icon('down')} Latest</button>
    </div>`;
  }

  private onScroll(): void {
    this.end.onScroll();
    if (!this.log.following) this.requestUpdate();
  }

  /** The browser would aim at a position that moves as rows are drawn. */
  private onKeyDown(event: KeyboardEvent): void {
    if (event.shiftKey || (event.key !== 'Home' && event.key !== 'End')) return;
    event.preventDefault();
    if (event.key === 'Home') this.jumpTo(0);
    else this.toEnd();
  }

  private jumpTo(line: number): void {
    this.jump = line;
    this.requestUpdate();
  }

  private toEnd(): void {
    this.jump = undefined;
    this.log.following = true;
    this.requestUpdate();
  }

  static override styles = [
    baseStyles,
    terminalStyles,
    css`
      :host { position: relative; min-height: 0; }
      /* Safari has no scroll anchoring, so the element does its own everywhere. */
      .scroll { position: absolute; inset: 0; overflow: auto; overflow-anchor: none; overscroll-behavior: contain; outline-offset: -2px; }
      /* Layers of their own: scrolling then moves the text without painting it again, and the count repaints alone. */
      .scroll { contain: strict; will-change: scroll-position; }
      .ways { will-change: transform; }
      .lines { padding: 8px 0; }
      .lines > div { padding: 0 12px; }
      .lines .text { min-height: var(--row); line-height: var(--row); }
      :host(:not([wrap])) .lines { width: max-content; min-width: 100%; }
      :host(:not([wrap])) .text { white-space: pre; }
      .pending { height: var(--row); background: linear-gradient(var(--border), var(--border)) 12px / 55% 40% no-repeat; }
      .found { box-shadow: inset 3px 0 var(--waiting-fill); }
      .edge { padding: 6px 12px; font-size: var(--size-s); text-align: center; }
      .gap { margin: 8px 12px; padding: 6px 0; border-block: 1px dashed; }
      :host(:not([wrap])) :is(.gap, .edge) { position: sticky; left: 12px; max-width: calc(100vw - 24px); }
      .failure { position: absolute; inset: 0 0 auto; padding: 6px 12px; background: var(--surface); text-align: center; }
      .ways { position: absolute; right: 12px; bottom: 12px; flex-wrap: wrap; justify-content: end; max-width: calc(100% - 24px); }
      .ways button {
        padding: 0 12px;
        border-radius: 22px;
        box-shadow: var(--shadow);
        font-size: var(--size-s);
        font-variant-numeric: tabular-nums;
        white-space: nowrap;
      }
      @media (min-width: 768px) {
        .lines > div { padding: 0 20px; }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-terminal': Terminal;
  }
}
