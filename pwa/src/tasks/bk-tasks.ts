import type { Task } from '@beckon/shared/protocol/tasks';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { access, follow, live } from '../data/index.ts';
import { hrefOf, router } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import { renderAbsence } from './absence.ts';
import './bk-task-filter.ts';
import './bk-task-orders.ts';
import { taskCard } from './card.ts';
import { chainsOf } from './chains.ts';
import { taskOutbox, tasks } from './data/index.ts';
import { filtered, filterOf, grouped } from './filter.ts';
import { graphStyles, taskGraph } from './graph.ts';
import { taskStyles } from './styles.ts';

const PAGE = 50;

/** Every task, as a list: those under way, and those that have ended. */
@customElement('bk-tasks')
export class TasksView extends LitElement {
  @state() private limit = PAGE;
  private readonly hold = new PressHold(this);

  constructor() {
    super();
    follow(this, access, live, router, tasks, taskOutbox);
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override render(): TemplateResult {
    const unsent = taskOutbox.entries.filter(({ order }) => order.kind !== 'decide');
    return html`<div class="scroll"><div class="column">
      ${tasks.all.length > 0 ? html`<bk-task-filter></bk-task-filter>` : nothing}
      <bk-task-orders .entries=${unsent}></bk-task-orders>
      ${tasks.all.length > 0 ? this.renderTasks() : renderAbsence()}
    </div></div>`;
  }

  private renderTasks(): TemplateResult {
    const { params } = router.route;
    const filter = filterOf(params);
    const matching = filtered(tasks.all, filter);
    const active = matching.filter(({ status }) => status !== 'done');
    const completed = matching.filter(({ status }) => status === 'done');
    const showsCompleted = params.get('show') === 'completed';
    const shown = showsCompleted ? completed : active;
    const tab = (name: string, count: number, show?: string) =>
      html`<button aria-pressed=${showsCompleted === !!show} @click=${() => router.replace(hrefOf('tasks', { ...filter, show }))}>${name} <b>${count}</b></button>`;
    const none =
      matching.length === 0
        ? 'No task matches the filter.'
        : `No task is ${showsCompleted ? 'completed' : 'active'}.`;
    const more = () => {
      this.limit += PAGE;
    };
    return html`
      <div class="tabs">${tab('Active', active.length)} ${tab('Completed', completed.length, 'completed')}</div>
      ${shown.length === 0 ? html`<div class="empty"><p>${none}</p></div>` : nothing}
      ${grouped(shown.slice(0, this.limit), filter.group).map(([name, group]) => renderGroup(name, group))}
      ${shown.length > this.limit ? html`<button @click=${more}>Show more</button>` : nothing}
      ${showsCompleted ? nothing : renderChains(active)}
    `;
  }

  static override styles = [
    viewStyles,
    taskStyles,
    graphStyles,
    css`
      .tabs { display: flex; border-bottom: 1px solid var(--border); }
      .tabs button {
        margin-bottom: -1px;
        border-width: 0 0 2px;
        border-color: transparent;
        border-radius: 0;
        background: none;
        color: var(--secondary);
      }
      .tabs button[aria-pressed='true'] { border-color: var(--accent); color: var(--text); }
      .tabs b { color: var(--secondary); font-weight: 400; }
    `,
  ];
}

function renderGroup(name: string, group: Task[]): TemplateResult {
  const item = (task: Task) => html`<li class="panel">${taskCard(task)}</li>`;
  return html`${name ? html`<h2 class="section">${name} · ${group.length}</h2>` : nothing}
    <ul class="stack">${repeat(group, ({ id }) => id, item)}</ul>`;
}

function renderChains(active: readonly Task[]): TemplateResult | typeof nothing {
  const chains = chainsOf(tasks.all).filter((chain) => chain.some((task) => active.includes(task)));
  if (chains.length === 0) return nothing;
  return html`<h2 class="section">Chains</h2>${chains.map((chain) => html`<div class="panel padded">${taskGraph(chain)}</div>`)}`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-tasks': TasksView;
  }
}
