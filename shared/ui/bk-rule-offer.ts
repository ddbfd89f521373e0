import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import type { RuleAct } from '../src/client/automation.ts';
import type { Pane, RuleOffer } from '../src/protocol/pane.ts';
import { yesWord } from './answer.ts';
import { baseStyles } from './base-styles.ts';
import { revealHidden } from './pane-words.ts';
import { PressHold } from './press-hold.ts';
import { noticeShifts, TapGuard } from './tap-guard.ts';

/** A rule's suggestion or countdown, inside a question's card. Without a rule it draws nothing. */
@customElement('bk-rule-offer')
export class RuleOfferBox extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  /** Carries a tap to the relay, and tells of a failure. Left out for a device that may only read. */
  @property({ attribute: false }) act: ((act: RuleAct) => Promise<unknown>) | undefined;
  @state() private busy = false;
  private timer: number | undefined;
  private readonly hold = new PressHold(this);
  private readonly guard = new TapGuard(
    this,
    () => `${this.pane.prompt_id} ${this.pane.automation?.rule_id} ${this.pane.automation?.state}`,
    () => this,
  );

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.timer);
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override updated(): void {
    noticeShifts();
  }

  protected override render(): TemplateResult | typeof nothing {
    clearTimeout(this.timer);
    const { pane } = this;
    const offer = pane.automation;
    if (!offer || offer.state === 'no_rule') return nothing;
    return html`<div class="row ${offer.state}">${this.renderState(pane, offer)}</div>`;
  }

  private renderState(pane: Pane, offer: RuleOffer): TemplateResult {
    const answer = html`<q>${answerWords(pane, offer.answer ?? '')}</q>`;
    const note = offer.note ? html`<span class="note">${offer.note}</span>` : nothing;
    switch (offer.state) {
      case 'counting':
        return html`<p class="grow" role="timer">A rule answers ${answer} <strong>${this.timeLeft(offer)}</strong></p>
          ${this.renderButton(pane, 'cancel', 'Stop countdown', this.busy)}`;
      case 'suggested':
        return html`<p class="grow">A rule suggests ${answer} ${note}</p>
          ${this.renderButton(pane, 'take', 'Send it', this.busy || this.guard.settling)}`;
      case 'cancelled':
      case 'refused':
        return html`<p role="status">The rule's answer was not sent. ${note}</p>`;
      default:
        return html`<p role="status">${offer.state === 'sending' ? 'Sending' : 'Sent'} the rule's answer.</p>`;
    }
  }

  private renderButton(
    pane: Pane,
    act: RuleAct['act'],
    label: string,
    disabled: boolean,
  ): TemplateResult | typeof nothing {
    if (!this.act) return nothing;
    const { uid, prompt_id, automation } = pane;
    const send = () => this.send({ act, uid, prompt_id, rule_id: automation?.rule_id });
    return html`<button ?disabled=${disabled} @click=${send}>${label}</button>`;
  }

  /** This device's clock may differ from the relay's, so the figure is kept within the countdown. */
  private timeLeft({ at = '', countdown_s = 0 }: RuleOffer): string {
    const leftMs = Date.parse(at) - Date.now();
    if (!(leftMs > 0)) return 'now';
    if (this.isConnected) this.timer = window.setTimeout(() => this.requestUpdate(), leftMs % 1000 || 1000);
    return `in ${Math.min(Math.ceil(leftMs / 1000), countdown_s)} s`;
  }

  private async send(ruleAct: RuleAct): Promise<void> {
    // Asked again here: while a finger is down, the button is not redrawn as disabled.
    if (ruleAct.act === 'take' && this.guard.settling) return;
    this.busy = true;
    await this.act?.(ruleAct);
    this.busy = false;
  }

  static override styles = [
    baseStyles,
    css`
      :host { flex: none; font-size: var(--size-s); }
      .row {
        min-height: calc(var(--tap) + 14px);
        padding: 6px 6px 6px 12px;
        border: 1px solid var(--border-strong);
        border-radius: var(--radius);
        overflow-wrap: anywhere;
      }
      .counting { border-color: var(--waiting-fill); background: color-mix(in srgb, var(--waiting-fill) 10%, transparent); }
      q { font-weight: 600; }
      strong { font-variant-numeric: tabular-nums; white-space: nowrap; }
      span.note { display: block; }
      button { flex: none; padding: 0 12px; }
    `,
  ];
}

function answerWords(pane: Pane, answer: string): string {
  if (pane.input_type !== 'confirm') return revealHidden(answer);
  return answer === 'yes' ? yesWord(pane) : 'Cancel';
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-rule-offer': RuleOfferBox;
  }
}
