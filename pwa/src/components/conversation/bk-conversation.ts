import type { ConversationEntry } from '@beckon/shared/protocol/conversation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { follow } from '@beckon/shared/ui/state/store';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { PaneConversation } from '../../data/pane-conversation.ts';
import { EndFollower } from '../end-follower.ts';
import { renderEntry } from './entry.ts';
import { highlight } from './highlight.ts';
import { conversationStyles, markdownStyles } from './styles.ts';

const ABSENCES = {
  none: {
    title: 'No conversation yet',
    body: "It shows here once the agent has written a message to its transcript, and Beckon can tell that it is this pane's.",
  },
  unsure: {
    title: 'Not sure which conversation this is',
    body: 'Several transcripts in this folder match the screen, so none is shown. The next message usually settles it.',
  },
};

/** An agent's messages and tool calls. It follows the end until it is scrolled, and then holds its place. */
@customElement('bk-conversation')
export class ConversationView extends LitElement {
  /** Set once, before the element is connected. */
  @property({ attribute: false }) conversation!: PaneConversation;
  @property({ attribute: false }) pane!: Pick<Pane, 'cwd' | 'status' | 'summary'>;
  @property() screenHref = '';
  @query('.scroll') private scroller!: HTMLElement;
  /** The entries that are not as they start: folded, or unfolded during a search. */
  private readonly toggled = new Set<string>();
  private shown = '';
  /** The topmost entry in view before an update, and where it stood. */
  private anchor: { element: Element; top: number } | undefined;
  private hasToggled = false;
  private readonly end = new EndFollower(this, {
    scroller: () => this.scroller,
    content: () => this.conversation,
    reachesEnd: () => !this.conversation.hasLater,
  });

  override connectedCallback(): void {
    if (!this.hasUpdated) {
      follow(this, this.conversation);
      void this.conversation.follow();
    }
    super.connectedCallback();
  }

  protected override willUpdate(): void {
    const { id, sought, following } = this.conversation;
    if (this.shown !== `${id} ${sought}`) this.toggled.clear();
    this.shown = `${id} ${sought}`;
    const element = this.hasUpdated && !following ? this.topEntry() : undefined;
    this.anchor = element && { element, top: element.getBoundingClientRect().top };
  }

  protected override render(): TemplateResult {
    const { entries, following, hasLater, error, id } = this.conversation;
    const { gesture, onScroll } = this.end;
    return html`
      <div class="scroll" tabindex="0" role="region" aria-label="Conversation" @scroll=${onScroll}
        @wheel=${gesture} @touchmove=${gesture} @keydown=${gesture} @mousedown=${gesture}>
        <div class="column">
          ${this.renderRenewal()} ${this.renderTop()}
          ${repeat(
            entries,
            (entry) => `${id} ${entry.id}`,
            (entry) => this.renderOne(entry),
          )}
          ${hasLater ? html`<p class="note edge">Later messages are under Latest.</p>` : this.renderActivity()}
          ${error ? html`<p class="note bad edge" role="alert">${error}</p>` : nothing}
        </div>
      </div>
      ${following ? nothing : html`<button class="latest" @click=${this.toEnd}>${icon('down')} Latest</button>`}
    `;
  }

  protected override updated(): void {
    const { anchor, conversation } = this;
    const shift = anchor?.element.isConnected ? anchor.element.getBoundingClientRect().top - anchor.top : 0;
    if (shift !== 0) this.scroller.scrollTop += shift;
    if (this.hasToggled && this.end.atEnd && !conversation.hasLater) queueMicrotask(() => this.toEnd());
    this.hasToggled = false;
    this.end.keepToEnd();
    highlight(this.scroller, conversation.sought);
  }

  private renderRenewal(): TemplateResult | typeof nothing {
    const { renewed, state, hasEarlier, sought } = this.conversation;
    if (!renewed || state !== 'found' || hasEarlier || sought) return nothing;
    return html`<p class="note edge">The pane went on to this conversation from another, which is no longer shown.</p>`;
  }

  private renderTop(): TemplateResult | typeof nothing {
    const { state, hasEarlier, truncated, entries, sought } = this.conversation;
    const { offline, restored, searchedHere } = this.conversation;
    if (state === undefined) {
      const absent = html`<p class="note edge">The conversation loads when the relay can be reached.</p>`;
      return offline && restored ? absent : nothing;
    }
    if (searchedHere && entries.length === 0) return html`<p class="note edge" role="status">No match</p>`;
    if (hasEarlier && (offline || searchedHere))
      return html`<p class="note warn edge">Earlier messages are not on this device. They load when the relay can be reached.</p>`;
    if (hasEarlier)
      return html`<button class="quiet edge" @click=${() => this.conversation.earlier()}>${icon('up')} Earlier</button>`;
    if (state === 'found' && sought && entries.length === 0)
      return html`<p class="note edge" role="status">No match</p>`;
    if (truncated) return html`<p class="note edge">Earlier messages are beyond what Beckon reads.</p>`;
    if (entries.length > 0) return nothing;
    const { title, body } = ABSENCES[state === 'unsure' ? state : 'none'];
    return html`<div class="empty">
      <h2>${title}</h2>
      <p>${body}</p>
      <a class="button" href=${this.screenHref}>Show the screen</a>
    </div>`;
  }

  private renderOne(entry: ConversationEntry): TemplateResult {
    const isOpen = this.toggled.has(entry.id) !== (this.conversation.sought !== '');
    const view = { folder: this.pane.cwd, isOpen, toggle: () => this.toggle(entry.id) };
    return html`<div class="entry ${entry.kind}">${guard([entry, isOpen], () => renderEntry(entry, view))}</div>`;
  }

  /** A transcript gets a message only when it is whole, so the screen's word on the turn stands in. */
  private renderActivity(): TemplateResult | typeof nothing {
    const { state, sought, offline } = this.conversation;
    if (this.pane.status !== 'running' || offline || state !== 'found' || sought) return nothing;
    return html`<p class="activity row note">${icon('running')}<span class="clip">${this.pane.summary || 'Working'}</span></p>`;
  }

  /** What is unfolded stays under the finger, and is not pushed up by following the end. */
  private toggle(id: string): void {
    if (!this.toggled.delete(id)) this.toggled.add(id);
    this.conversation.following = false;
    this.hasToggled = true;
    this.requestUpdate();
  }

  private toEnd(): void {
    void this.conversation.follow();
    this.requestUpdate();
  }

  private topEntry(): Element | undefined {
    const { top } = this.scroller.getBoundingClientRect();
    return [...this.scroller.querySelectorAll('.entry')].find(
      (entry) => entry.getBoundingClientRect().bottom > top,
    );
  }

  static override styles = [baseStyles, conversationStyles, markdownStyles];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-conversation': ConversationView;
  }
}
