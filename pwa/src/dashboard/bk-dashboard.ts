import { countQuestions } from '@beckon/shared/notify/subject';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { demoIsRunning } from '../components/bk-demo-button.ts';
import '../components/bk-notices.ts';
import { choices, pinned } from '../data/dashboard-choices.ts';
import { follow, live, wavedScreens } from '../data/index.ts';
import { viewStyles } from '../view-styles.ts';
import { type Arrangement, arrange } from './arrange.ts';
import './bk-dashboard-bar.ts';
import type { DashboardBar } from './bk-dashboard-bar.ts';
import './bk-tile-grid.ts';
import type { TileGrid } from './bk-tile-grid.ts';
import { chimeForQuestions, isSoundHeldBack } from './chime.ts';
import { showBeacon } from './favicon.ts';
import { Shortcuts } from './shortcuts.ts';

/** Scrolled further than this, the first question is out of sight. */
const FIRST_ROW_PX = 250;

/** Every pane at once, for a tab that stays open. */
@customElement('bk-dashboard')
export class Dashboard extends LitElement {
  @state() private search = '';
  @state() private isScrolled = false;
  @query('bk-dashboard-bar') private bar!: DashboardBar;
  @query('bk-tile-grid') private grid!: TileGrid;
  @query('.scroll') private scroller!: HTMLElement;
  private stops: (() => void)[] = [];

  constructor() {
    super();
    follow(this, live, choices, pinned, wavedScreens);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const stop of this.stops.splice(0)) stop();
  }

  /** Once a frame at most, and so not at all in a hidden tab. The title and the favicon do not wait for this. */
  protected override async scheduleUpdate(): Promise<void> {
    if (this.hasUpdated) await new Promise(requestAnimationFrame);
    super.scheduleUpdate();
  }

  protected override render(): TemplateResult {
    const panes = [...live.panes.values()];
    const { values } = choices;
    const arrangement = arrange(panes, {
      filters: values,
      search: this.search,
      groupBy: values.groupBy,
      isPinned: (uid) => pinned.has(uid),
      wavedScreenOf: (uid) => wavedScreens.get(uid),
    });
    const { groups } = arrangement;
    const waiting = countQuestions(panes);
    return html`
      <bk-dashboard-bar .panes=${panes} .search=${this.search} @bk-search=${this.takeSearch}></bk-dashboard-bar>
      ${this.renderNotes(arrangement)}
      <div class="scroll" @scroll=${this.noteScroll}>
        ${this.isScrolled && waiting > 0 ? this.renderWayUp(waiting) : nothing}
        <bk-notices></bk-notices>
        ${groups.length === 0 ? this.renderEmpty(arrangement) : nothing}
        <bk-tile-grid .groups=${groups} .titled=${values.groupBy !== ''} .link=${live.link}></bk-tile-grid>
      </div>
    `;
  }

  protected override updated(): void {
    if (this.stops.length > 0 || !this.isConnected) return;
    const { bar, grid, scroller } = this;
    this.stops = [showBeacon(), chimeForQuestions(), new Shortcuts({ bar, grid, scroller }).listen()];
  }

  private renderNotes({ hidden, spared }: Arrangement): TemplateResult {
    const notes = [
      hidden > 0 && `The filter hides ${hidden} ${hidden === 1 ? 'pane' : 'panes'}.`,
      spared > 0 && 'Questions show whatever the filter.',
      isSoundHeldBack() && 'The browser allows sound after your first click or key.',
    ].filter(Boolean);
    return html`<p class="row note notes" ?hidden=${notes.length === 0}>
      <span>${notes.join(' ')}</span>
      <button class="quiet" ?hidden=${hidden + spared === 0} @click=${() => this.bar.clear()}>Clear the filter</button>
    </p>`;
  }

  private renderEmpty({ hidden }: Arrangement): TemplateResult | typeof nothing {
    if (hidden > 0) return html`<div class="empty">${icon('search')}<h2>No pane matches</h2></div>`;
    if (live.isDown) {
      return html`<div class="empty">${icon('detached')}<h2>The relay cannot be reached</h2><p>Beckon keeps trying.</p></div>`;
    }
    if (!live.loaded) return nothing;
    return html`<div class="empty">
      ${icon('dashboard')}
      <h2>No panes yet</h2>
      <p>Start an agent in tmux or with <code>beckon run</code>, and it shows up here.</p>
      ${demoIsRunning() ? nothing : html`<bk-demo-button></bk-demo-button>`}
    </div>`;
  }

  private renderWayUp(waiting: number): TemplateResult {
    const goUp = () => this.scroller.scrollTo({ top: 0 });
    return html`<div class="up"><button class="primary" @click=${goUp}>${icon('up')} ${waiting} waiting</button></div>`;
  }

  private noteScroll(): void {
    this.isScrolled = this.scroller.scrollTop > FIRST_ROW_PX;
  }

  private takeSearch({ detail }: CustomEvent<string>): void {
    // At once, or the field would be drawn with the text of a frame ago.
    this.bar.search = detail;
    this.search = detail;
  }

  static override styles = [
    viewStyles,
    css`
      :host { --edge: 12px; }
      bk-dashboard-bar { flex: none; padding: 10px var(--edge) 6px; }
      .notes { flex: none; padding: 0 var(--edge); }
      .notes button.quiet { flex: none; color: var(--link); }
      .scroll { display: flex; flex-direction: column; gap: 12px; padding: 6px var(--edge) var(--edge); }
      /* An opaque layer is moved as it scrolls, and not painted again. */
      .scroll { background: var(--background); will-change: scroll-position; }
      /* It takes no room, so it moves no tile. */
      .up { position: sticky; top: 0; z-index: 1; flex: none; height: 0; margin-bottom: -12px; text-align: center; }
      .up button { min-height: 34px; border-radius: 17px; box-shadow: var(--shadow); }
      bk-notices { flex: none; grid-template-columns: repeat(auto-fill, minmax(min(100%, 420px), 1fr)); }
      bk-tile-grid { flex: 1 0 auto; }
      @media (min-width: 768px) { :host { --edge: 16px; } }
      @media (pointer: fine) { .notes { --tap: 28px; } }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-dashboard': Dashboard;
  }
}
