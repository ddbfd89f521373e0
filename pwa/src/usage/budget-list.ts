import type { Budget } from '@beckon/shared/protocol/usage';
import { budgetFigures } from '@beckon/shared/usage/words';
import { html, nothing, type TemplateResult } from 'lit';
import { taskHref } from '../router.ts';

const STATE_WORDS = { ok: '', near: 'Nearly used up', spent: 'Used up' };

/** Its host must have `chartStyles`. */
export function budgetList(budgets: readonly Budget[]): TemplateResult {
  return html`<ul class="budgets" aria-label="Budgets">${budgets.map(renderBudget)}</ul>`;
}

function renderBudget(budget: Budget): TemplateResult {
  const { kind, name, limit, spent, state, text, way_out } = budget;
  const [used, allowed] = budgetFigures(budget);
  const percent = Math.min(100, (100 * spent) / limit);
  const subject = {
    day: 'Today',
    project: `${name}, today`,
    task: html`<a href=${taskHref(name)}>Task ${name}</a>`,
  };
  return html`<li class=${state}>
    <p class="row">
      <span class="grow name">${subject[kind]}</span>
      <span class="figure">${used} <span class="note">of ${allowed}</span></span>
    </p>
    <div class="track" role="meter" aria-label=${text} aria-valuenow=${Math.floor(percent)}><i .style=${`width: ${percent}%`}></i></div>
    ${state === 'ok' ? nothing : html`<p class="note"><strong>${STATE_WORDS[state]}.</strong> ${state === 'spent' ? way_out : nothing}</p>`}
  </li>`;
}
