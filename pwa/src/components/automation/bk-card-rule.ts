import { actOnRule, type RuleAct } from '@beckon/shared/client/automation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-rule-offer';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { access, follow } from '../../data/index.ts';
import { attempt } from '../../toasts.ts';
import { openRuleForm } from './bk-rule-form.ts';

/** Automation's part of a card: what a rule does about the question, or the offer to make one. */
@customElement('bk-card-rule')
export class CardRule extends LitElement {
  @property({ attribute: false }) pane!: Pane;

  constructor() {
    super();
    follow(this, access);
  }

  protected override render(): TemplateResult | typeof nothing {
    const { pane } = this;
    if (pane.automation?.state !== 'no_rule') {
      return html`<bk-rule-offer .pane=${pane} .act=${access.readOnly ? undefined : act}></bk-rule-offer>`;
    }
    if (access.readOnly) return nothing;
    return html`<button class="quiet" @click=${() => openRuleForm(pane)}>Make a rule…</button>`;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      /* Below the answers, where it moves none of them. */
      button.quiet { order: 1; flex: none; place-self: start; margin: -6px 0 -10px -8px; padding: 0 8px; font-size: var(--size-s); font-weight: 400; }
    `,
  ];
}

function act(ruleAct: RuleAct): Promise<boolean> {
  return attempt(ruleAct.act === 'take' ? 'Not sent' : 'Not stopped', actOnRule(access.client, ruleAct));
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-card-rule': CardRule;
  }
}
