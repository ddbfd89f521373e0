import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { drawLine, terminalStyles } from '@beckon/shared/ui/terminal/draw-line';
import { findLinks, type Link } from '@beckon/shared/ui/terminal/links';
import { plainText } from '@beckon/shared/ui/terminal/runs';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { PaneLog } from '../data/pane-log.ts';
import { follow } from '../data/store.ts';
import { EndFollower } from './end-follower.ts';

/** A line to show, and the text in it to highlight. */
export interface Found {
  readonly line: number;
  readonly text: string;
}

/** A pane's log and screen. It follows the end until it is scrolled, and then holds its place. */
@customElement('bk-terminal')
export class Terminal extends LitElement {
  /** Set once, before the element is connected. */
  @property({ attribute: false }) log!: PaneLog;
  @property({ type: Boolean }) screenOnly = false;
  @property({ type: Boolean }) offline = false;
  @property({ type: Boolean, reflect: true }) wrap = true;
  @property({ type: Number }) textSize = 13;
  @property({ attribute: false }) found: Found | undefined;
  @query('.scroll') private scroller!: HTMLElement;
  /** The topmost line in view before an update, and where it stood. */
  private anchor: { line: string | undefined; top: number } | undefined;
  private pendingJump: number | undefined;
  private readonly end = new EndFollower(this, {
    scroller: () => this.scroller,
    content: () => this.log,
    reachesEnd: () => this.log.below === 0,
  });

  /** What is held of the log and the screen, without colour. */
  get text(): string {
    return this.shownLines().map(plainText).join('\n');
  }

  override connectedCallback(): void {
    if (!this.hasUpdated) follow(this, this.log);
    super.connectedCallback();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('screenOnly') && this.hasUpdated) void this.log.follow();
    if (changed.has('found') && this.found) void this.jumpTo(this.found.line);
    const top = this.hasUpdated && !this.log.following ? this.topLine() : undefined;
    this.anchor = top && { line: top.dataset.line, top: top.getBoundingClientRect().top };
  }

  protected override render(): TemplateResult {
    const { log, screenOnly } = this;
    const { gesture, onScroll } = this.end;
    const lines = this.shownLines();
    const links = findLinks(lines.map(plainText), log.latest?.cols ?? 0);
    const first = screenOnly ? (log.latest?.end ?? 0) : log.start;
    return html`
      <div class="scroll" tabindex="0" role="region" aria-label=${screenOnly ? 'Screen' : 'Log'} @scroll=${onScroll}
        @wheel=${gesture} @touchmove=${gesture} @keydown=${gesture} @mousedown=${gesture}>
        ${screenOnly ? nothing : this.renderAbove()}
        <div class="lines">${repeat(
          lines,
          (_, index) => first + index,
          (line, index) => this.renderLine(first + index, line, links[index] ?? []),
        )}</div>
        ${screenOnly ? nothing : this.renderBelow(first + lines.length)}
        ${log.latest && lines.length === 0 ? html`<p class="note edge">Nothing has been printed yet.</p>` : nothing}
        ${log.latest || !this.offline ? nothing : html`<p class="note edge">The output loads when the relay can be reached.</p>`}
        ${log.error ? html`<p class="note bad edge" role="alert">${log.error}</p>` : nothing}
      </div>
      ${log.following ? nothing : html`<button class="latest" @click=${this.toEnd}>${icon('down')} Latest</button>`}
    `;
  }

  protected override updated(): void {
    this.scroller.style.fontSize = `${this.textSize}px`;
    if (this.pendingJump !== undefined) {
      this.lineElement(this.pendingJump)?.scrollIntoView({ block: 'center' });
      this.pendingJump = undefined;
    } else if (this.anchor) {
      const top = this.lineElement(this.anchor.line)?.getBoundingClientRect().top ?? this.anchor.top;
      if (top !== this.anchor.top) this.scroller.scrollTop += top - this.anchor.top;
    }
    this.end.keepToEnd();
  }

  private shownLines(): readonly string[] {
    const { latest, lines, loaded, below } = this.log;
    const screen = latest?.screen ?? [];
    const live = screen.slice(0, screen.findLastIndex((line) => plainText(line).trim() !== '') + 1);
    if (this.screenOnly) return live;
    // The screen continues the log only when no line lies between them.
    return loaded && below === 0 ? [...lines, ...live] : lines;
  }

  private renderLine(number: number, line: string, links: Link[]): TemplateResult {
    const found = this.found?.line === number ? this.found.text : undefined;
    const drawn = guard([line, found, links.map(({ href }) => href).join(' ')], () =>
      drawLine(line, links, found),
    );
    return html`${this.renderGap(number)}<div data-line=${number} class=${found === undefined ? '' : 'found'}>${drawn}</div>`;
  }

  private renderGap(before: number): TemplateResult | typeof nothing {
    const gap = this.screenOnly ? undefined : this.log.gaps.find((candidate) => candidate.before === before);
    return gap
      ? html`<p class="gap row note warn">${icon('alert')}<span>Output is missing here. ${gap.reason}</span></p>`
      : nothing;
  }

  private renderAbove(): TemplateResult | typeof nothing {
    const { above, start } = this.log;
    if (above === 0)
      return start > 0 ? html`<p class="note edge">Earlier lines are no longer kept.</p>` : nothing;
    return html`<button class="quiet edge" @click=${() => this.log.earlier()}>${icon('up')} ${moreLines(above)} above</button>`;
  }

  private renderBelow(afterLast: number): TemplateResult | typeof nothing {
    const { below, following, loaded } = this.log;
    if (below === 0 || following || !loaded) return this.renderGap(afterLast);
    return html`<button class="quiet edge" @click=${() => this.log.later()}>${moreLines(below)} below</button>`;
  }

  private async jumpTo(line: number): Promise<void> {
    await this.log.around(line);
    if (this.found?.line !== line) return;
    this.log.following = false;
    this.pendingJump = line;
    this.requestUpdate();
  }

  private toEnd(): void {
    void this.log.follow();
    this.requestUpdate();
  }

  private lineElement(line: number | string | undefined): HTMLElement | null {
    return this.scroller.querySelector(`[data-line="${line}"]`);
  }

  private topLine(): HTMLElement | undefined {
    const { scrollTop } = this.scroller;
    return [...this.scroller.querySelectorAll<HTMLElement>('[data-line]')].find(
      (line) => line.offsetTop >= scrollTop,
    );
  }

  static override styles = [
    baseStyles,
    terminalStyles,
    css`
      :host { position: relative; min-height: 0; }
      /* Safari has no scroll anchoring, so the element does its own everywhere. */
      .scroll { position: absolute; inset: 0; padding: 8px 0; overflow: auto; overflow-anchor: none; overscroll-behavior: contain; outline-offset: -2px; }
      .lines > div { padding: 0 12px; }
      :host(:not([wrap])) .lines { width: max-content; min-width: 100%; }
      :host(:not([wrap])) .text { white-space: pre; }
      .found { box-shadow: inset 3px 0 var(--waiting-fill); }
      .edge { position: sticky; left: 0; display: flex; justify-content: center; width: 100%; padding: 6px 12px; font-size: var(--size-s); }
      .gap { margin: 8px 12px; padding: 6px 0; border-block: 1px dashed; }
      .latest { position: absolute; right: 16px; bottom: 12px; border-radius: 22px; box-shadow: var(--shadow); }
      @media (min-width: 768px) {
        .lines > div { padding: 0 20px; }
      }
    `,
  ];
}

function moreLines(count: number): string {
  return `${count.toLocaleString()} more ${count === 1 ? 'line' : 'lines'}`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-terminal': Terminal;
  }
}
