import type { Budget } from '@beckon/shared/protocol/usage';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { hrefOf } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import { budgetList } from './budget-list.ts';
import { Fetcher } from './fetcher.ts';
import { chartStyles } from './styles.ts';

/** The inbox's section for the budgets that have reached 80%. */
@customElement('bk-budget-alerts')
export class BudgetAlerts extends LitElement {
  private readonly budgets = new Fetcher<Budget[]>(this, () => 'usage/budgets');

  override connectedCallback(): void {
    super.connectedCallback();
    void this.budgets.load();
  }

  protected override render(): TemplateResult | typeof nothing {
    const tight = this.budgets.answer?.value.filter(({ state }) => state !== 'ok') ?? [];
    if (tight.length === 0) return nothing;
    const effect = tight.some(({ state }) => state === 'spent')
      ? 'Under a budget that is used up, no task starts. '
      : '';
    return html`<h2 class="section">Budgets</h2>
      <div class="panel padded stack">
        ${budgetList(tight)}
        <p class="note">${effect}<a href=${hrefOf('usage', { days: 1 })}>See today's usage</a></p>
      </div>`;
  }

  protected override updated(): void {
    noticeShifts();
  }

  static override styles = [
    viewStyles,
    chartStyles,
    css`:host { display: contents; } a { white-space: nowrap; }`,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-budget-alerts': BudgetAlerts;
  }
}
