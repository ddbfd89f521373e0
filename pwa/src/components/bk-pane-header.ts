import type { ConversationFacts } from '@beckon/shared/protocol/conversation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { paneHeadingStyles, stateMark } from '@beckon/shared/ui/pane-heading';
import {
  folderOf,
  isAgentAtHand,
  isInTmux,
  joinDistinct,
  programOf,
  STATE_WORDS,
  stateOf,
  titleOf,
} from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { waysIntoPane } from '../attach/button.ts';
import { access, follow, replies } from '../data/index.ts';
import { taskHref } from '../router.ts';
import './bk-pane-details.ts';
import { contextUsed, costOf } from './conversation/facts.ts';

/** What a pane is and what it is doing, with Stop. The details unfold below. */
@customElement('bk-pane-header')
export class PaneHeader extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @property({ attribute: false }) facts: ConversationFacts = {};
  @state() private unfolded = false;

  constructor() {
    super();
    follow(this, access, replies);
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const state = stateOf(pane);
    // The screen names the model only now and then, and spells it otherwise.
    const setup = [this.facts.model ?? pane.model, pane.permission_mode];
    // The cost comes early, as a phone cuts the line short.
    const place = [folderOf(pane), pane.branch];
    const host = isInTmux(pane) && pane.source !== 'local' ? pane.source : null;
    const facts = joinDistinct(
      [host, programOf(pane), costOf(pane, this.facts), ...place, ...setup, contextUsed(this.facts)],
      pane.task ? [pane.task] : [],
    );
    const exit = pane.exit_code === undefined ? '' : `, exit code ${pane.exit_code}`;
    const news = state === 'running' || state === 'error' ? pane.summary : titleOf(pane);
    const summary = joinDistinct([news], [STATE_WORDS[state], programOf(pane), folderOf(pane)]);
    return html`
      <div class="row">
        <span class="row" aria-hidden="true">${stateMark(state)}</span>
        <div class="grow">
          <p class="clip">
            <strong>${STATE_WORDS[state]}${exit}</strong> · <bk-age since=${pane.since}></bk-age>
            ${summary ? `· ${summary}` : nothing}
          </p>
          <p class="clip note">${pane.task ? html`<a href=${taskHref(pane.task)}>Task ${pane.task}</a> · ` : nothing}${facts}</p>
        </div>
        ${isAgentAtHand(pane) && pane.status === 'running' && !access.noFreeInput ? this.renderStop(pane) : nothing}
        ${this.unfolded || state === 'away' ? nothing : waysIntoPane(pane, { compact: true })}
        <button class="quiet square" aria-label="Details" title="Details" aria-expanded=${this.unfolded}
          @click=${this.toggle}>${icon('more')}</button>
      </div>
      ${this.unfolded ? html`<bk-pane-details .pane=${pane} .facts=${this.facts}></bk-pane-details>` : nothing}
    `;
  }

  private renderStop(pane: Pane): TemplateResult {
    return html`<button class="danger stop" ?disabled=${replies.isPending(pane.uid, 'interrupt')}
      @click=${() => replies.interrupt(pane)}>${icon('stop')} Stop</button>`;
  }

  private toggle(): void {
    this.unfolded = !this.unfolded;
  }

  static override styles = [
    baseStyles,
    paneHeadingStyles,
    css`
      :host { padding: 6px 4px 2px 12px; font-size: var(--size-s); }
      bk-age { display: inline; }
      bk-pane-details { padding: 8px 8px 10px 0; }
      [aria-label='Details'] .icon { font-size: var(--size-m); stroke-width: 2.6; }
      .stop { gap: 4px; padding: 0 12px 0 8px; }
      bk-desk-buttons { margin-inline: -8px; }
      button.attach { flex: none; gap: 6px; min-width: var(--tap); margin-right: -8px; }
      .attach span { display: none; }
      /* On a phone, Stop leaves them no room. They are in the details too. */
      .stop + :is(bk-desk-buttons, .attach) { display: none; }
      @media (min-width: 768px) {
        :host { padding-inline: 20px 12px; }
        .stop + :is(bk-desk-buttons, .attach) { display: flex; margin-left: 0; }
        .attach span { display: inline; }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pane-header': PaneHeader;
  }
}
