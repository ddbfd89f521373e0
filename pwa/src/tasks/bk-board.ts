import type { Task, TaskStatus } from '@beckon/shared/protocol/tasks';
import { icon } from '@beckon/shared/ui/icons';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { access, follow, live } from '../data/index.ts';
import { hrefOf, router, taskHref } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import { wideScreen } from '../viewport.ts';
import { renderAbsence } from './absence.ts';
import { act, can, cancel } from './actions.ts';
import './bk-task-filter.ts';
import { taskCard } from './card.ts';
import { taskOutbox, tasks } from './data/index.ts';
import { type Filter, filtered, filterOf, grouped } from './filter.ts';
import { type Move, movesOf } from './moves.ts';
import { taskStyles } from './styles.ts';
import { STATUS_NAMES } from './words.ts';

const COLUMNS = Object.keys(STATUS_NAMES) as TaskStatus[];
const BY_URGENCY: readonly TaskStatus[] = ['review', 'running', 'planning', 'backlog', 'done'];
const MAX_DONE = 30;

/** The tasks in five columns. A card moves by dragging or by its menu, where the move makes sense. */
@customElement('bk-board')
export class BoardView extends LitElement {
  /** The id of the task that is being dragged, and of the one whose menu is open. */
  @state() private dragged = '';
  @state() private opened = '';
  private readonly hold = new PressHold(this);
  private hasOpened = false;

  constructor() {
    super();
    follow(this, access, live, router, tasks, taskOutbox);
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed || this.dragged !== '';
  }

  protected override render(): TemplateResult {
    if (tasks.all.length === 0)
      return html`<div class="scroll"><div class="column">${renderAbsence()}</div></div>`;
    const filter = filterOf(router.route.params);
    const matching = filtered(tasks.all, filter);
    const within = (column: TaskStatus) => matching.filter(({ status }) => status === column);
    return html`
      <bk-task-filter></bk-task-filter>
      <div class="jumps">${COLUMNS.map(
        (column) =>
          html`<button class="quiet" @click=${() => this.reveal(column)}><b>${within(column).length}</b> ${STATUS_NAMES[column]}</button>`,
      )}</div>
      <div class="board" role="region" aria-label="Columns" tabindex="0">${COLUMNS.map((column) => this.renderColumn(column, within(column), filter))}</div>
    `;
  }

  /** A phone shows one column, so it opens on the one that most needs a look. */
  protected override updated(): void {
    if (this.hasOpened || tasks.all.length === 0) return;
    this.hasOpened = true;
    const matching = filtered(tasks.all, filterOf(router.route.params));
    const column = BY_URGENCY.find((one) => matching.some(({ status }) => status === one));
    if (column && !wideScreen.matches) this.reveal(column);
  }

  private reveal(column: TaskStatus): void {
    this.renderRoot.querySelector(`#${column}`)?.scrollIntoView({ inline: 'center', block: 'nearest' });
  }

  private renderColumn(column: TaskStatus, all: Task[], filter: Filter): TemplateResult {
    const shown =
      column === 'done' ? [...all].sort((a, b) => b.since.localeCompare(a.since)).slice(0, MAX_DONE) : all;
    const allow = (event: DragEvent) => this.moveTo(column) && event.preventDefault();
    const move = this.moveTo(column);
    const rest = hrefOf('tasks', { ...filter, show: 'completed' });
    return html`<section id=${column} class=${move ? 'target' : ''} aria-label=${STATUS_NAMES[column]}
      @dragenter=${allow} @dragover=${allow} @drop=${(event: DragEvent) => this.drop(event, column)}>
      <h2 class="row">${STATUS_NAMES[column]} <span class="note grow">${all.length}</span> <span class="note warn">${move?.label}</span></h2>
      <div class="cards">
        ${grouped(shown, filter.group).map(
          ([name, group]) => html`${name ? html`<h3 class="note">${name}</h3>` : nothing}
            ${repeat(
              group,
              ({ id }) => id,
              (task) => this.renderCard(task),
            )}`,
        )}
        ${all.length > shown.length ? html`<a class="button quiet" href=${rest}>All ${all.length}</a>` : nothing}
      </div>
    </section>`;
  }

  private renderCard(task: Task): TemplateResult {
    const moves = access.noFreeInput ? [] : movesOf(task);
    const isOpen = this.opened === task.id;
    const toggle = () => {
      this.opened = isOpen ? '' : task.id;
    };
    const lift = (event: DragEvent) => {
      event.dataTransfer?.setData('text/plain', task.id);
      this.dragged = task.id;
    };
    const putDown = () => {
      this.dragged = '';
    };
    const opener = html`<button class="quiet square opener" aria-label="Move ${task.id}" aria-expanded=${isOpen} @click=${toggle}>${icon('more')}</button>`;
    return html`<article class="panel" draggable=${moves.length > 0} @dragstart=${lift} @dragend=${putDown}>
      ${taskCard(task)}
      ${moves.length > 0 || can(task, 'cancel') ? opener : nothing}
      ${isOpen ? this.renderMenu(task, moves) : nothing}
    </article>`;
  }

  private renderMenu(task: Task, moves: Move[]): TemplateResult {
    return html`<div class="stack menu">
      ${moves.map((move) => html`<button @click=${() => this.make(task, move)}>To ${STATUS_NAMES[move.to]}: ${move.label}</button>`)}
      ${can(task, 'cancel') ? html`<button class="danger" @click=${() => cancel(task)}>Cancel the task</button>` : nothing}
    </div>`;
  }

  private moveTo(column: TaskStatus): Move | undefined {
    const task = tasks.get(this.dragged);
    return task && !access.noFreeInput ? movesOf(task).find(({ to }) => to === column) : undefined;
  }

  private drop(event: DragEvent, column: TaskStatus): void {
    event.preventDefault();
    const task = tasks.get(this.dragged);
    const move = this.moveTo(column);
    this.dragged = '';
    if (task && move) this.make(task, move);
  }

  private make(task: Task, move: Move): void {
    this.opened = '';
    if ('action' in move) void act(task, move.action);
    else location.hash = taskHref(task.id, move.opens);
  }

  static override styles = [
    viewStyles,
    taskStyles,
    css`
      bk-task-filter { padding: 12px 12px 4px; }
      .jumps { display: flex; padding: 0 6px; }
      .jumps button.quiet { flex: 1; flex-direction: column; gap: 0; padding: 0; font-size: var(--size-xs); line-height: 16px; }
      .jumps b { color: var(--text); font-size: var(--size-m); }
      .board {
        display: flex;
        flex: 1;
        gap: 8px;
        min-height: 0;
        padding: 4px 12px 12px;
        overflow-x: auto;
        scroll-snap-type: x mandatory;
        outline-offset: -2px;
      }
      section {
        display: flex;
        flex: 0 0 86%;
        flex-direction: column;
        min-width: 0;
        border: 1px solid var(--border);
        border-radius: var(--radius-l);
        scroll-snap-align: center;
      }
      section.target { border: 1px dashed var(--waiting); }
      h2 { padding: 10px 12px; font-size: var(--size-m); font-weight: 600; }
      h3 { padding: 0 6px; }
      .cards { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 8px; padding: 0 6px 6px; overflow-y: auto; }
      article { position: relative; }
      article[draggable='true'] { cursor: grab; }
      a.card { padding: 10px; }
      .card .facts { flex-direction: column; align-items: start; }
      .card .facts:first-child { padding-right: 28px; }
      .opener { position: absolute; top: 0; right: 0; }
      .stack.menu { gap: 6px; padding: 0 10px 10px; font-size: var(--size-s); }
      .menu button { padding: 0 8px; }
      @media (min-width: 768px) {
        bk-task-filter { padding: 16px 20px 8px; }
        .jumps { display: none; }
        .board { padding: 4px 20px 16px; scroll-snap-type: none; }
        section { flex: 1 0 200px; }
      }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-board': BoardView;
  }
}
