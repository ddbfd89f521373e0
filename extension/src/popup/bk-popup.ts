import { baseStyles } from '@beckon/shared/ui/base-styles';
import { CardKeys, isInSight } from '@beckon/shared/ui/card-keys';
import { paneHeadingStyles } from '@beckon/shared/ui/pane-heading';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { replyStyles } from '@beckon/shared/ui/reply-words';
import { follow } from '@beckon/shared/ui/state/store';
import { StrayKeys } from '@beckon/shared/ui/stray-keys';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { paneLink } from '../common/app-links.ts';
import { isDown } from '../common/relay-view.ts';
import { emptyState, header } from './frame.ts';
import { type Item, itemsOf, SECTIONS } from './items.ts';
import { keyHints } from './key-hints.ts';
import { linkBanner, sourceBanners } from './link-banner.ts';
import { model } from './model.ts';
import { type Notice, noticesOf } from './notices.ts';
import { canBeSeen, itemContent, markSeen } from './row.ts';
import { Selection } from './selection.ts';
import { popupStyles } from './styles.ts';

/** A browser gives a popup no more than this, nor more than the screen has left below its bars. */
const MOST_HEIGHT_PX = 600;
const BROWSER_BARS_PX = 120;
const STEPS: Record<string, 1 | -1> = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

/** Everything that wants the person, in a list that the keyboard can work alone. */
@customElement('bk-popup')
export class Popup extends LitElement {
  @query('.item[aria-current]') private selected?: HTMLElement;
  @query('main') private list!: HTMLElement;
  private items: readonly Item[] = [];
  private readonly selection = new Selection();
  private readonly cardKeys = new CardKeys(() => this.requestUpdate());
  private readonly strayKeys = new StrayKeys();
  private readonly hold = new PressHold(this);
  private focusedKey: string | undefined;

  constructor() {
    super();
    follow(this, model);
    model.start();
    addEventListener('keydown', (event) => this.onKey(event));
    addEventListener('pointerdown', () => this.strayKeys.end());
    this.addEventListener('click', openLinkInTab);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.style.maxHeight = `${Math.min(MOST_HEIGHT_PX, screen.availHeight - BROWSER_BARS_PX)}px`;
  }

  private get current(): Item | undefined {
    return this.items.find(({ key }) => key === this.selection.key);
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override willUpdate(): void {
    const { sources, wanted } = model;
    if (!sources) return;
    this.items = itemsOf(sources);
    const isSettled = sources.every(({ view }) => view.link !== 'connecting');
    this.selection.follow(this.items, isSettled, wanted);
  }

  protected override render(): TemplateResult | typeof nothing {
    const { sources } = model;
    if (!sources) return nothing;
    const asking = this.items.filter(({ kind }) => kind === 'question');
    const others = this.items.slice(asking.length);
    const notices = sources.flatMap(noticesOf);
    const list = (items: readonly Item[]) =>
      repeat(
        items,
        ({ key }) => key,
        (item, index) => this.renderItem(item, items[index - 1]),
      );
    // What is wrong stands above the list, where no scrolling hides it and it pushes no question out of sight.
    return html`
      ${header(sources)}
      <aside aria-label="Trouble">
        ${sources.map(({ view }) => [linkBanner(view), sourceBanners(view)])}
        ${asking.length > 0 && notices.length > 0 ? this.renderPointer(notices) : nothing}
      </aside>
      <main>
        ${list(asking)}
        ${notices.map(({ content }) => content)}
        ${asking.length > 0 ? nothing : emptyState(sources, others.length + notices.length > 0)}
        ${list(others)}
      </main>
      ${this.renderFooter()}
    `;
  }

  protected override updated(): void {
    noticeShifts();
    if (this.focusedKey === this.selection.key) return;
    this.focusedKey = this.selection.key;
    this.cardKeys.disarm();
    if (this.selected?.matches(':focus-within')) return;
    this.selected?.focus({ preventScroll: true });
    // A frame later its card has been drawn, and has a height.
    requestAnimationFrame(() => this.showSelected());
  }

  /** Of an item that is taller than the list, the start. */
  private showSelected(): void {
    const { selected } = this;
    selected?.scrollIntoView({ block: selected.offsetHeight > this.list.clientHeight ? 'start' : 'nearest' });
  }

  private renderPointer(notices: readonly Notice[]): TemplateResult {
    const show = (): void => {
      const first = this.list.querySelector<HTMLElement>(':scope > article');
      this.selection.choose(undefined);
      first?.querySelector('button')?.focus();
      first?.scrollIntoView();
      this.requestUpdate();
    };
    const labels = notices.map(({ label }) => label).join(' · ');
    return html`<button class="pointer" @click=${show}><span class="grow clip warn">${labels}</span> Show</button>`;
  }

  private renderItem(item: Item, before: Item | undefined): TemplateResult {
    const { key, kind, pane } = item;
    const opensSection = kind !== 'question' && kind !== before?.kind;
    const select = (): void => {
      if (key === this.selection.key) return;
      this.selection.choose(key);
      this.requestUpdate();
    };
    return html`
      ${opensSection ? html`<h2 class="section">${SECTIONS[kind]}</h2>` : nothing}
      <div class="item ${kind} ${isDown(item.source.view) ? 'old' : ''}" role="group" aria-label=${labelOf(pane)} tabindex="-1"
        aria-current=${key === this.selection.key ? 'true' : nothing} @focusin=${select}>
        ${itemContent(item, () => this.selection.answered(this.items, key))}
      </div>
    `;
  }

  private renderFooter(): TemplateResult {
    const { awaitedKey } = this.cardKeys;
    const again = { label: `Press ${awaitedKey} again`, detail: 'This grant lasts.', tone: 'lasting' };
    const status = awaitedKey ? again : model.status;
    return html`<footer ?hidden=${!status && this.items.length === 0}>
      <p class="clip status" role="status">${status ? html`<strong class=${status.tone}>${status.label}</strong> ${status.detail}` : nothing}</p>
      <p class="keys" ?hidden=${this.items.length === 0}>${keyHints(this.current)}</p>
    </footer>`;
  }

  private onKey(event: KeyboardEvent): void {
    const isText = this.strayKeys.isText(event);
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (isText ? this.leaveField(event) : this.actOn(event)) event.preventDefault();
    else if (!isText && (event.key !== ' ' || !isOnControl(event))) this.strayKeys.meantNothing(event);
  }

  private leaveField({ key }: KeyboardEvent): boolean {
    if (key === 'Escape') this.selected?.focus();
    return key === 'Escape';
  }

  /** Gives whether the key meant something. */
  private actOn(event: KeyboardEvent): boolean {
    const { key } = event;
    const { current, selected } = this;
    if (key !== this.cardKeys.awaitedKey && key !== 'Shift') this.cardKeys.disarm();
    const step = STEPS[key];
    if (step) {
      this.selection.move(this.items, step);
      this.requestUpdate();
      return true;
    }
    // Enter belongs to a button or a link that has the focus.
    const isForControl = key === 'Enter' && isOnControl(event);
    if (!current || !selected || this.isUpdatePending || event.repeat || isForControl) return false;

    const card = selected.querySelector('bk-question-card');
    // At a text question, a key only leads into the field.
    const isSteady = this.selection.isSteady || current.pane.input_type === 'text';
    if (key === 'l') void selected.querySelector('bk-last-lines')?.toggle();
    else if (key === 'o') openInTab(paneLink(current.source.view, current.pane.uid));
    else if (key === 'x' && canBeSeen(current)) markSeen(current);
    else if (card && /^(\d|Enter)$/.test(key) && !isInSight(card, this.list)) selected.scrollIntoView();
    else if (card) return isSteady && this.cardKeys.press(card, event) !== 'ignored';
    else if (key === 'Enter') void selected.querySelector('bk-message')?.focus();
    else return false;
    return true;
  }

  static override styles = [baseStyles, paneHeadingStyles, replyStyles, popupStyles];
}

function isOnControl(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  return target instanceof Element && target.matches('button, a, input');
}

/** A popup follows no link by itself. */
function openLinkInTab(event: MouseEvent): void {
  const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
  if (!link) return;
  event.preventDefault();
  openInTab(link.href);
}

function openInTab(url: string): void {
  void model.attempt('Not opened', chrome.tabs.create({ url }));
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-popup': Popup;
  }
}
