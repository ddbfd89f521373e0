import { fetchAutomation, removeRule, resumeRule, switchAutomation } from '@beckon/shared/client/automation';
import { messageOf } from '@beckon/shared/client/errors';
import type { Automation, AutomationRule } from '@beckon/shared/protocol/automation';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { live as asShown } from 'lit/directives/live.js';
import { access, follow } from '../../data/index.ts';
import { hrefOf } from '../../router.ts';
import { confirmed } from '../bk-dialog.ts';
import { openRuleForm } from './bk-rule-form.ts';
import { confirmWords, ruleQuestion, ruleQuestionStyles } from './rule-question.ts';

/** The master switch and the list of rules. Each change is saved at once. */
@customElement('bk-automation-settings')
export class AutomationSettings extends LitElement {
  @state() private automation: Automation | undefined;
  @state() private fault = '';

  constructor() {
    super();
    follow(this, access);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    void this.load();
  }

  protected override render(): TemplateResult {
    if (!this.automation) return html`<p class="foot note">${this.fault || 'Loading…'}</p>`;
    const { enabled, rules } = this.automation;
    const flip = () => this.take('Not changed', switchAutomation(access.client, !enabled));
    const add = () => openRuleForm().then(() => this.load());
    return html`
      <label class="row">
        <input type="checkbox" .checked=${asShown(enabled)} ?disabled=${Boolean(access.readOnly)} @change=${flip} />
        <span class="grow">Use rules<span class="note">${switchWords(enabled)}</span></span>
      </label>
      <ul>${rules.map((rule) => this.renderRule(rule))}</ul>
      <div class="foot stack">
        <p class="note bad" role="alert" ?hidden=${!this.fault}>${this.fault}</p>
        <div class="actions">
          ${access.readOnly ? nothing : html`<button @click=${add}>Add a rule</button>`}
          <a class="button quiet" href=${hrefOf('audit', { q: 'automation' })}>${icon('audit')} Past uses</a>
        </div>
      </div>
    `;
  }

  private renderRule(rule: AutomationRule): TemplateResult {
    const { id, mode, paused, countdown_s, subject, prompt } = rule;
    const answer = html`<q>${confirmWords(rule, rule.answer)}</q>`;
    const does =
      mode === 'answer' && !paused
        ? html`Answers ${answer} after ${countdown_s} s`
        : html`Suggests ${answer}`;
    const resume = () => this.take('Not resumed', resumeRule(access.client, id));
    const tools = html`
      ${paused ? html`<button @click=${resume}>Resume</button>` : nothing}
      <button class="quiet danger" aria-label="Remove the rule: ${subject || prompt}" @click=${() => this.removeRule(rule)}>Remove</button>`;
    return html`<li>
      ${ruleQuestion(rule)}
      <div class="row does">
        <p class="grow">${does}${paused ? html`<span class="note warn">Paused. ${paused}</span>` : nothing}</p>
        ${access.readOnly ? nothing : tools}
      </div>
    </li>`;
  }

  private async removeRule({ id, prompt, subject }: AutomationRule): Promise<void> {
    if (!(await confirmed({ title: 'Remove this rule?', body: prompt, code: subject, action: 'Remove' })))
      return;
    await this.take('Not removed', removeRule(access.client, id));
  }

  private load(): Promise<void> {
    return this.take('Not loaded', fetchAutomation(access.client));
  }

  private async take(failure: string, request: Promise<Automation>): Promise<void> {
    try {
      this.automation = await request;
      this.fault = '';
    } catch (error) {
      this.fault = `${failure}. ${messageOf(error)}`;
      this.requestUpdate();
    }
  }

  static override styles = [
    baseStyles,
    ruleQuestionStyles,
    css`
      label.row { gap: 12px; padding: 12px 14px; border-bottom: 1px solid var(--border); cursor: pointer; }
      span.note { display: block; }
      li { padding: 12px 14px 4px; border-bottom: 1px solid var(--border); }
      .does { min-height: var(--tap); margin: 4px -10px 0 0; font-size: var(--size-s); overflow-wrap: anywhere; }
      q { font-weight: 600; }
      .foot { padding: 12px 14px; }
    `,
  ];
}

function switchWords(enabled: boolean): string {
  if (access.session?.read_only) return 'The relay is read-only, so no rule is used.';
  return enabled
    ? 'Make one from a question’s card. None grants anything lasting, or answers a hidden or secret question.'
    : 'A rule suggests the answer to one exact question, or gives it after a countdown.';
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-automation-settings': AutomationSettings;
  }
}
