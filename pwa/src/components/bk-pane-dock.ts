import { isWaiting } from '@beckon/shared/outbox/entry';
import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import {
  absenceOf,
  canBeDismissed,
  hasEnded,
  isAgentAtHand,
  isInTmux,
  labelOf,
  stateOf,
} from '@beckon/shared/ui/pane-words';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import '../agents/bk-resume.ts';
import { abilities, access, drafts, follow, live, replies } from '../data/index.ts';
import { paneHref, router } from '../router.ts';
import './bk-message-bar.ts';
import type { MessageBar } from './bk-message-bar.ts';
import './bk-notices.ts';
import { deskButtons } from './desk-buttons.ts';
import { dismissPane } from './dismiss-pane.ts';
import { usageLimit } from './on-demand.ts';
import { questionCard, revealButton } from './question.ts';

/** What the chat bar holds for a pane: its question, or its composer, or why it takes nothing. */
@customElement('bk-pane-dock')
export class PaneDock extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  /** The view around it is not the pane's own, so it says whose question it shows. */
  @property({ type: Boolean }) named = false;
  @query('bk-message-bar') private bar?: MessageBar;

  constructor() {
    super();
    follow(this, abilities, access, drafts, live, replies);
  }

  override async focus(): Promise<void> {
    await this.updateComplete;
    await this.bar?.focus();
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const hasComposer = this.showsComposer(pane);
    const name = html`<div class="row note">
      ${icon('reply')}<p class="grow clip">To <a href=${paneHref(pane.uid)}>${labelOf(pane)}</a></p><slot></slot>
    </div>`;
    return html`
      ${this.named && !hasComposer ? name : nothing}
      <bk-notices .uid=${pane.uid} ?folded=${pane.status === 'waiting_input'}></bk-notices>
      ${pane.status === 'waiting_input' ? questionCard(pane, { bare: true }) : revealButton(pane)}
      ${usageLimit(pane)}
      ${stateOf(pane) === 'away' ? this.renderAbsence(pane) : nothing}
      ${hasComposer ? html`<bk-message-bar .pane=${pane}><slot></slot></bk-message-bar>` : this.renderWhyNot(pane)}
    `;
  }

  protected override updated(): void {
    noticeShifts();
  }

  /** A message being written stays in view, and keeps the keyboard, when a question opens. */
  private showsComposer(pane: Pane): boolean {
    if (!isAgentAtHand(pane)) return false;
    const answer = replies.latestAnswer(pane);
    const isAsking = pane.status === 'waiting_input' && !(answer && isWaiting(answer));
    return drafts.whole(pane.uid) !== '' || (!isAsking && stateOf(pane) !== 'away' && !access.noFreeInput);
  }

  private renderAbsence(pane: Pane): TemplateResult {
    const mayDismiss = canBeDismissed(pane) && !access.readOnly;
    return html`<div class="row">
        <p class="grow note">${absenceOf(pane)}</p>
        ${mayDismiss ? html`<button class="quiet" @click=${() => dismiss(pane)}>Dismiss</button>` : nothing}
      </div>
      ${deskButtons(pane)}`;
  }

  private renderWhyNot(pane: Pane): TemplateResult | typeof nothing {
    const state = stateOf(pane);
    if (state === 'waiting' || state === 'away') return nothing;
    if (hasEnded(pane)) {
      return html`<div class="row ended">
        <p class="grow note">${isInTmux(pane) ? 'This pane has closed' : 'This session has ended'}. Its log stays until it expires.</p>
        <bk-resume .pane=${pane}></bk-resume>
        ${access.readOnly ? nothing : html`<button @click=${() => dismiss(pane)}>Dismiss</button>`}
      </div>`;
    }
    if (state === 'detached') return html`<p class="note">${absenceOf(pane)}</p>`;
    if (pane.source === 'gateway')
      return html`<p class="note">This session reports by itself, and takes only answers to its questions.</p>`;
    const plain =
      state === 'maybe'
        ? 'It may be waiting for a key or some text.'
        : 'Beckon types here only when the program asks.';
    return html`<div class="row">
      <p class="grow note">${access.noFreeInput ?? plain}</p><bk-resume .pane=${pane}></bk-resume>
    </div>`;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 10px; }
      .ended { flex-wrap: wrap; justify-content: end; }
      .ended p { flex-basis: 200px; }
      bk-notices { flex: 0 100 auto; min-height: 96px; overflow-y: auto; }
      bk-notices[folded] { flex: none; min-height: 0; margin-block: -10px -6px; overflow: visible; }
    `,
  ];
}

async function dismiss(pane: Pane): Promise<void> {
  if ((await dismissPane(pane)) && router.route.id === pane.uid) router.replace('#/panes');
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pane-dock': PaneDock;
  }
}
