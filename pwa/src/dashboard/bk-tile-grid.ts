import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, type PropertyValues } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { follow } from '../data/index.ts';
import type { Link } from '../data/live.ts';
import type { Group } from './arrange.ts';
import { Tile } from './bk-tile.ts';
import { Selection } from './selection.ts';

/** The narrowest tile in which a question reads well, with its gap. */
const COLUMN_PX = 325;
const CONTROLS = 'a, button, input, label, summary, textarea';

/** All the tiles, in one grid, so that a pane keeps its element and its field wherever it goes. */
@customElement('bk-tile-grid')
export class TileGrid extends LitElement {
  @property({ attribute: false }) groups: readonly Group[] = [];
  @property({ type: Boolean, reflect: true }) titled = false;
  @property() link: Link = 'live';
  @state() private columnsThatFit = 1;
  readonly selection = new Selection();
  private readonly hold = new PressHold(this);
  private readonly size = new ResizeObserver(() => requestAnimationFrame(() => this.measure()));

  constructor() {
    super();
    follow(this, this.selection);
    this.addEventListener('click', this.selectClicked);
  }

  /** As they are drawn, which is what the person chooses from. */
  get tiles(): Tile[] {
    return [...this.renderRoot.querySelectorAll('bk-tile')];
  }

  tileOf(uid: string | undefined): Tile | undefined {
    return this.tiles.find(({ pane }) => pane.uid === uid);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.size.observe(this);
    this.measure();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.size.disconnect();
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override update(changes: PropertyValues): void {
    const count = this.groups.reduce((sum, { panes }) => sum + panes.length, 0);
    // A few panes share the room, as evenly as they can.
    const columns = Math.min(this.columnsThatFit, count <= 3 ? Math.max(1, count) : Math.ceil(count / 2));
    this.style.setProperty('--columns', String(columns));
    this.style.setProperty('--large-span', String(Math.min(2, columns)));

    const focused = innermostFocus(this.shadowRoot);
    super.update(changes);
    // An element that is moved loses the focus, perhaps in the middle of a word.
    if (focused?.isConnected && !this.shadowRoot?.activeElement) focused.focus({ preventScroll: true });
  }

  protected override render(): unknown {
    const items = this.groups.flatMap<Group | Pane>((group) =>
      this.titled ? [group, ...group.panes] : group.panes,
    );
    return repeat(
      items,
      (item) => ('uid' in item ? item.uid : item.key),
      (item) =>
        'uid' in item
          ? this.renderTile(item)
          : html`<h2>${item.title} <span>${item.panes.length}</span></h2>`,
    );
  }

  protected override updated(): void {
    noticeShifts();
  }

  private renderTile(pane: Pane): unknown {
    const { selection } = this;
    const isArmed = selection.arms(pane);
    return html`<bk-tile .pane=${pane} .link=${this.link} .selected=${pane.uid === selection.uid} .armed=${isArmed}
      .awaitedKey=${isArmed ? selection.keys.awaitedKey : undefined}></bk-tile>`;
  }

  private measure(): void {
    this.columnsThatFit = Math.max(1, Math.floor(this.clientWidth / COLUMN_PX));
  }

  /** A click on a control selects nothing: the digits that then appear could move the next one. */
  private readonly selectClicked = (event: MouseEvent): void => {
    const path = event.composedPath();
    const tile = path.find((target) => target instanceof Tile);
    const isOnControl = path.some((target) => target instanceof Element && target.matches(CONTROLS));
    if (!isOnControl) this.selection.select(tile?.pane);
    else if (tile?.pane.uid !== this.selection.uid) this.selection.select(undefined);
  };

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 1fr)); gap: 12px; }
      :host([titled]) { align-content: start; }
      bk-tile[large] { grid-area: span var(--large-span) / span var(--large-span); }
      h2 { grid-column: 1 / -1; margin: 6px 2px -4px; font-size: var(--size-s); font-weight: 600; overflow-wrap: anywhere; }
      h2:first-child { margin-top: 0; }
      h2 span { margin-left: 4px; color: var(--secondary); font-weight: 400; }
    `,
  ];
}

function innermostFocus(root: ShadowRoot | null): HTMLElement | undefined {
  const element = root?.activeElement;
  return element instanceof HTMLElement ? (innermostFocus(element.shadowRoot) ?? element) : undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-tile-grid': TileGrid;
  }
}
