import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import type { QuestionCard } from '@beckon/shared/ui/bk-question-card';
import { icon } from '@beckon/shared/ui/icons';
import { paneHeadingStyles, stateMark } from '@beckon/shared/ui/pane-heading';
import {
  canBeTypedInto,
  folderOf,
  joinDistinct,
  labelOf,
  nameOf,
  placeOf,
  programOf,
  STATE_WORDS,
  stateOf,
  titleOf,
} from '@beckon/shared/ui/pane-words';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { spendInWords } from '@beckon/shared/usage/words';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import '../components/bk-message-bar.ts';
import type { MessageBar } from '../components/bk-message-bar.ts';
import { deskButtons } from '../components/desk-buttons.ts';
import { usageLimit } from '../components/on-demand.ts';
import { questionCard, revealButton } from '../components/question.ts';
import { enlarged, pinned } from '../data/dashboard-choices.ts';
import { abilities, access, drafts, follow, replies, wavedScreens } from '../data/index.ts';
import type { Link } from '../data/live.ts';
import { paneHref } from '../router.ts';
import './bk-tile-screen.ts';
import { icons } from './icons.ts';
import { canMarkSeen, markSeen, takesMessages, toggleMute } from './tile-actions.ts';
import { tileStyles } from './tile-styles.ts';

/** One pane on the dashboard: its question, its screen, and its message field. */
@customElement('bk-tile')
export class Tile extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  /** Given, because a tile that followed `live` would be drawn again at every other pane's change. */
  @property({ reflect: true }) link: Link = 'live';
  @property({ type: Boolean, reflect: true }) selected = false;
  /** Its question is the one that was selected, so digits answer it. */
  @property({ type: Boolean, reflect: true }) armed = false;
  /** The digit that would now give a lasting grant. */
  @property({ attribute: false }) awaitedKey: string | undefined;
  /** The field stays while it has the focus, whatever the agent does. */
  @state() private writing = false;
  @query('bk-question-card') card?: QuestionCard;
  @query('bk-message-bar') private bar?: MessageBar;
  @query('article') private frame?: HTMLElement;

  /** Of the buttons that put a pane's news aside. */
  private readonly guard = new TapGuard(
    this,
    () => (stateOf(this.pane) === 'maybe' ? this.pane.screen_id : this.pane.turn_id),
    () => this.renderRoot.querySelector('.guarded'),
  );

  constructor() {
    super();
    follow(this, abilities, access, drafts, replies, pinned, enlarged, wavedScreens);
  }

  override focus(): void {
    this.frame?.focus({ preventScroll: true });
  }

  async write(): Promise<void> {
    if (!takesMessages(this.pane)) return;
    this.writing = true;
    await this.updateComplete;
    await this.bar?.focus();
  }

  private get showsBar(): boolean {
    const { pane } = this;
    if (!takesMessages(pane)) return false;
    const isFree = pane.composer && pane.status !== 'running' && pane.status !== 'waiting_input';
    return isFree || this.writing || drafts.whole(pane.uid) !== '';
  }

  protected override willUpdate(): void {
    this.toggleAttribute('large', enlarged.has(this.pane.uid));
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const state = stateOf(pane);
    // The end of an agent's screen is its composer, and its last words may lie above what a tile can show.
    const summary = (state === 'done' || state === 'error') && pane.summary.trim();
    return html`<article class="${state} ${pane.muted ? 'muted' : ''}" tabindex="-1" aria-label="${labelOf(pane)}: ${STATE_WORDS[state]}"
      aria-current=${this.selected}>
      ${this.renderHeader(pane)}
      ${state === 'waiting' ? html`<div class="part">${questionCard(pane, { bare: true })}</div>` : nothing}
      ${summary ? html`<p class="summary">${summary}</p>` : nothing}
      <bk-tile-screen .uid=${pane.uid} .lastLines=${pane.lines}></bk-tile-screen>
      ${state === 'maybe' ? this.renderPossibly(pane) : nothing}
      ${state === 'away' ? html`<div class="part actions">${deskButtons(pane)}</div>` : nothing}
      ${pane.usage_limit || pane.continuation ? html`<div class="part">${usageLimit(pane)}</div>` : nothing}
      ${this.showsBar ? html`<bk-message-bar class="part" .pane=${pane} @focusin=${this.noteFocus} @focusout=${this.noteFocus}></bk-message-bar>` : nothing}
      <p class="hint" role="status">${this.hint}</p>
    </article>`;
  }

  private get hint(): string {
    if (this.awaitedKey) return `A lasting grant. Press ${this.awaitedKey} again to give it.`;
    const isNew = this.selected && !this.armed && this.pane.status === 'waiting_input';
    return isNew ? 'A new question. Press Enter to select it.' : '';
  }

  private renderHeader(pane: Pane): TemplateResult {
    const state = stateOf(pane);
    const program = joinDistinct([programOf(pane)], [nameOf(pane)]);
    const title = joinDistinct([titleOf(pane)], [nameOf(pane), programOf(pane), folderOf(pane)]);
    const place = joinDistinct([placeOf(pane), title]);
    return html`<header>
      <div class="row">
        ${stateMark(state)}
        <a class="grow clip" href=${paneHref(pane.uid)}><strong>${nameOf(pane)}</strong> <span>${program && `· ${program}`}</span></a>
        ${this.renderTools(pane)}
      </div>
      <div class="row note">
        <span class="grow clip" title=${place}>${place}</span>
        <span class="state">${pane.usage ? `${spendInWords(pane.usage)} · ` : nothing}${STATE_WORDS[state]} · <bk-age since=${pane.since}></bk-age></span>
        ${state === 'away' ? nothing : deskButtons(pane, { compact: true })}
      </div>
    </header>`;
  }

  private renderTools(pane: Pane): TemplateResult {
    const { uid } = pane;
    const isLarge = enlarged.has(uid);
    const tool = (name: string, key: string, picture: TemplateResult, act: () => unknown, isOn?: boolean) =>
      html`<button class="quiet square" aria-label="${name} ${labelOf(pane)}" title="${name} (${key})" aria-pressed=${isOn ?? nothing}
        @click=${act}>${picture}</button>`;
    const seen = html`<button class="quiet square guarded" aria-label="Mark as seen: ${labelOf(pane)}" title="Mark as seen (x)"
      ?disabled=${this.guard.settling} @click=${() => markSeen(pane)}>${icon('check')}</button>`;
    return html`<div class="tools">
      ${canMarkSeen(pane) ? seen : nothing}
      ${takesMessages(pane) && !this.showsBar && !pane.prompt_id ? tool('Message', 'r', icon('reply'), () => this.write()) : nothing}
      ${tool('Pin', 'p', icons.pin, () => pinned.toggle(uid), pinned.has(uid))}
      ${access.readOnly ? nothing : tool('Mute', 'm', icon(pane.muted ? 'muted' : 'bell'), () => toggleMute(pane), pane.muted)}
      ${tool('Enlarge', 'e', isLarge ? icons.shrink : icons.enlarge, () => enlarged.toggle(uid), isLarge)}
    </div>`;
  }

  private renderPossibly(pane: Pane): TemplateResult {
    const { settling } = this.guard;
    const isWaved = wavedScreens.get(pane.uid) === pane.screen_id;
    return html`<div class="part actions guarded">
      ${revealButton(pane, settling)}
      <a class="button" href=${paneHref(pane.uid, { tab: 'screen', keys: 1 })} ?hidden=${!canBeTypedInto(pane)}>Screen and keys</a>
      <button class="quiet" ?hidden=${isWaved} ?disabled=${settling} @click=${() => wavedScreens.set(pane.uid, pane.screen_id)}>Not a question</button>
    </div>`;
  }

  /** Looks a moment later: a tile that is moved loses the focus and is given it back. */
  private noteFocus(): void {
    setTimeout(() => {
      this.writing = this.shadowRoot?.activeElement?.localName === 'bk-message-bar';
    });
  }

  static override styles = [baseStyles, paneHeadingStyles, tileStyles];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-tile': Tile;
  }
}
