import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { icon } from '@beckon/shared/ui/icons';
import { paneHeading, paneHeadingStyles } from '@beckon/shared/ui/pane-heading';
import {
  absenceOf,
  canBeDismissed,
  hasEnded,
  isAgentAtHand,
  joinDistinct,
  labelOf,
  STATE_WORDS,
  stateOf,
} from '@beckon/shared/ui/pane-words';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { access, follow, relay } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { attempt } from '../toasts.ts';
import { deskButtons } from './desk-buttons.ts';
import { dismiss, lastLines, quickRepliesFor, usageLimit } from './on-demand.ts';

/** A pane in the inbox that asks nothing: finished, failed, detached or at work. */
@customElement('bk-pane-row')
export class PaneRow extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  private readonly guard = new TapGuard(
    this,
    () => this.pane.turn_id,
    () => this,
  );

  constructor() {
    super();
    follow(this, access);
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const state = stateOf(pane);
    const heading = paneHeading(pane, paneHref(pane.uid));
    const summary = joinDistinct([pane.summary.trim()], [pane.command, STATE_WORDS[state]]);
    if (pane.status === 'detached') {
      return html`${heading}<p>${absenceOf(pane)}</p>
        <div class="actions ends">${deskButtons(pane, { compact: pane.source === 'gateway' })} ${this.renderDismiss()}</div>`;
    }
    if (state === 'running' && !summary) {
      return html`<div class="row lone">${heading}${this.renderWrite({ compact: true })}</div>`;
    }
    if (state === 'running') {
      return html`${heading}
        <div class="row step"><p class="grow clip note">${summary}</p>${this.renderWrite({ compact: true })}</div>`;
    }
    const showsLines = state === 'error' && hasEnded(pane) && pane.lines.length > 0;
    const words = showsLines ? `Exited with ${pane.exit_code}` : summary;
    return html`${heading}
      ${words ? html`<p>${words}</p>` : nothing} ${showsLines ? lastLines(pane) : nothing} ${usageLimit(pane)}
      ${state === 'done' && isAgentAtHand(pane) ? html`<div class="quick">${quickRepliesFor(pane)}</div>` : nothing}
      <div class="actions ends">
        ${this.renderWrite({ compact: false })} ${this.renderSeen()} ${deskButtons(pane, { compact: true })}
      </div>`;
  }

  private renderWrite({ compact }: { compact: boolean }): TemplateResult | typeof nothing {
    const { pane } = this;
    if (!isAgentAtHand(pane) || access.noFreeInput) return nothing;
    return html`<button class=${compact ? 'quiet square' : ''} aria-label="Message ${labelOf(pane)}" title="Message"
      @click=${() => emit(this, 'bk-write-to', pane.uid)}>${icon('reply')} ${compact ? nothing : 'Message'}</button>`;
  }

  private renderDismiss(): TemplateResult | typeof nothing {
    const { pane } = this;
    if (access.readOnly || !canBeDismissed(pane)) return nothing;
    return html`<button aria-label="Dismiss ${labelOf(pane)}" @click=${() => dismiss(pane)}>Dismiss</button>`;
  }

  private renderSeen(): TemplateResult | typeof nothing {
    const { pane } = this;
    if (access.readOnly || !['done', 'error'].includes(stateOf(pane))) return nothing;
    return html`<button class="quiet" aria-label="Mark as seen: ${labelOf(pane)}" ?disabled=${this.guard.settling}
      @click=${() => attempt('Not marked as seen', relay.markSeen(pane.uid))}>${icon('check')} Mark as seen</button>`;
  }

  static override styles = [
    baseStyles,
    paneHeadingStyles,
    css`
      :host { padding: 6px 14px 10px; }
      p, .actions, bk-lines, bk-usage-limit { margin: 6px 0 0 32px; overflow-wrap: anywhere; }
      .quick { margin: 2px 0 -8px 32px; }
      .lone .heading { flex: 1; min-width: 0; }
      .lone button { margin-right: -10px; }
      .actions { margin-block: 10px 4px; font-size: var(--size-s); }
      .ends { gap: 0; margin-right: -10px; }
      .ends > button, .ends > button.quiet { gap: 5px; padding: 0 9px; }
      .ends > .quiet:first-child { margin-left: -9px; }
      .ends button + bk-desk-buttons { margin-left: auto; }
      .step p { margin-top: 2px; }
      .step button { margin: -12px -10px -10px 0; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pane-row': PaneRow;
  }
  interface HTMLElementEventMap {
    'bk-write-to': CustomEvent<string>;
  }
}
