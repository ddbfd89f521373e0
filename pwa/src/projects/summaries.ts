import type { Project } from '@beckon/shared/protocol/projects';
import type { Trigger, TriggerRun } from '@beckon/shared/protocol/triggers';
import { icon } from '@beckon/shared/ui/icons';
import { clockTime } from '@beckon/shared/ui/times';
import { html, nothing, type TemplateResult } from 'lit';
import { copy } from '../clipboard.ts';
import { taskHref } from '../router.ts';
import { ON_APPROVE } from './words.ts';

export function projectSummary(project: Project): TemplateResult {
  const { path, keywords, agent, workspace, on_approve, skip_permissions } = project;
  const facts = [
    agent,
    workspace && `In the workspace ${workspace}`,
    `On approval: ${ON_APPROVE[on_approve].toLowerCase()}`,
  ].filter(Boolean);
  return html`
    <p class="note"><code>${path}</code></p>
    <p class="note">${facts.join(' · ')}</p>
    ${skip_permissions ? html`<p class="row note bad">${icon('alert')} Skips permissions</p>` : nothing}
    <ul class="chips" aria-label="Keywords" ?hidden=${keywords.length === 0}>
      ${keywords.map((word) => html`<li>${word}</li>`)}
    </ul>
  `;
}

export function triggerSummary(trigger: Trigger): TemplateResult {
  const { name, msg, cron, timezone, url, next_run, last_run, fault } = trigger;
  const source = url
    ? html`<div class="row address">
        <code class="note grow">${url.split(/(?<=\w\/)/).map((part) => html`${part}<wbr />`)}</code>
        <button class="quiet square" aria-label="Copy the address of ${name}" @click=${() => copy(url, 'The address')}>${icon('copy')}</button>
      </div>`
    : html`<p class="note"><code>${cron}</code> in ${timezone}</p>`;
  return html`
    <p class="message clip">${msg}</p>
    ${source} ${next_run ? html`<p class="note">Next run: ${clockTime(next_run)}, your time</p>` : nothing}
    ${last_run ? lastRun(last_run) : nothing} ${fault ? html`<p class="note bad">${fault}</p>` : nothing}
  `;
}

function lastRun({ at, task, failure }: TriggerRun): TemplateResult {
  if (failure) return html`<p class="note bad">No task at ${clockTime(at)}. ${failure}</p>`;
  const started = task ? html`, started <a href=${taskHref(task)}>${task}</a>` : nothing;
  return html`<p class="note">Last run: ${clockTime(at)}${started}</p>`;
}
