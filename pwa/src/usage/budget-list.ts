import type { Budget } from '@beckon/shared/protocol/usage';
import { dollarsInWords } from '@beckon/shared/usage/words';
import { html, nothing, type TemplateResult } from 'lit';
import { taskHref } from '../router.ts';

const STATE_WORDS = { ok: '', near: 'Nearly used up', spent: 'Used up' };

/** Its host must have `chartStyles`. */
export function budgetList(budgets: readonly Budget[]): TemplateResult {
  return html`<ul class="budgets" aria-label="Budgets">${budgets.map(renderBudget)}</ul>`;
}

function renderBudget({ kind, name, limit, spent, state, text }: Budget): TemplateResult {
  const percent = Math.min(100, (100 * spent) / limit);
  const subject = {
    day: 'Today',
    project: `${name}, today`,
    task: html`<a href=${taskHref(name)}>Task ${name}</a>`,
  };
  return html`<li class=${state}>
    <p class="row">
      <span class="grow clip">${subject[kind]}</span>
      ${state === 'ok' ? nothing : html`<strong>${STATE_WORDS[state]}</strong>`}
      <span class="figure">${dollarsInWords(spent)} <span class="note">of ${dollarsInWords(limit)}</span></span>
    </p>
    <div class="track" role="meter" aria-label=${text} aria-valuenow=${Math.floor(percent)}><i .style=${`width: ${percent}%`}></i></div>
  </li>`;
}
