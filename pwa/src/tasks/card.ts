import type { DiffCounts } from '@beckon/shared/protocol/diff';
import type { Task } from '@beckon/shared/protocol/tasks';
import '@beckon/shared/ui/bk-age';
import { icon } from '@beckon/shared/ui/icons';
import { spendInWords } from '@beckon/shared/usage/words';
import { html, nothing, type TemplateResult } from 'lit';
import { taskHref } from '../router.ts';
import { taskOutbox, tasks } from './data/index.ts';
import { nameOfOrder } from './data/order-words.ts';
import { counted, hasSucceeded, PHASE_NAMES, stateOf, waitWords } from './words.ts';

/** A task in a list. Its host must follow `tasks` and `taskOutbox`, and have `taskStyles`. */
export function taskCard(task: Task): TemplateResult {
  return html`<a class="card" href=${taskHref(task.id)} draggable="false">
    <span class="row facts">
      ${stateChip(task)}
      <span class="note">${task.project ?? 'No project'} · <span class="id">${task.id}</span> · <bk-age since=${task.time}></bk-age></span>
    </span>
    <span class="message">${task.title}</span>
    ${renderWhy(task)}
    <div class="row facts">${phaseChain(task)} ${renderFigures(task)}</div>
  </a>`;
}

export function stateChip(task: Task): TemplateResult {
  const state = stateOf(task);
  return html`<span class="state ${state.tone}">${icon(state.icon)} ${state.label}</span>`;
}

export function phaseChain(task: Task): TemplateResult {
  const reached = hasSucceeded(task) ? task.phases.length : task.phases.indexOf(task.phase);
  const placeOf = (index: number) => {
    if (index < reached) return 'past';
    return index === reached && task.status !== 'backlog' ? 'now' : '';
  };
  return html`<ol class="phases" aria-label="Phases">${task.phases.map((phase, index) => {
    const place = placeOf(index);
    return html`<li class="${phase} ${place}" aria-current=${place === 'now' ? 'step' : nothing}><i></i>${PHASE_NAMES[phase]}</li>`;
  })}</ol>`;
}

export function diffCounts({ files, added, removed }: DiffCounts): TemplateResult {
  return html`<span class="note counts">${counted(files, 'file')} <span class="good">+${added}</span> <span class="bad">−${removed}</span></span>`;
}

function renderFigures({ diff, usage }: Task): TemplateResult | typeof nothing {
  if (!usage) return diff?.files ? diffCounts(diff) : nothing;
  return html`<span class="note counts">${diff?.files ? html`${diffCounts(diff)} · ` : nothing}${spendInWords(usage)}</span>`;
}

function renderWhy(task: Task): TemplateResult | typeof nothing {
  const pending = taskOutbox.about(task.id).find(({ state }) => state !== 'refused');
  if (pending) return html`<span class="note warn">${nameOfOrder(pending.order)} is ${pending.state}.</span>`;
  if (task.problem)
    return html`<span class="note ${task.problem.kind === 'kept' ? '' : 'bad'}">${task.problem.message}</span>`;
  if (task.ready && task.tests?.state === 'failed')
    return html`<span class="note bad">The tests failed.</span>`;
  const waits = waitWords(task, (id) => tasks.get(id));
  return waits ? html`<span class="note plain">${waits}</span>` : nothing;
}
