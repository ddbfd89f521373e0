import type { Pane } from '@beckon/shared/protocol/pane';
import { icon } from '@beckon/shared/ui/icons';
import { stateMark } from '@beckon/shared/ui/pane-heading';
import {
  folderOf,
  hasEnded,
  isInTmux,
  joinDistinct,
  type PaneState,
  programOf,
  projectOf,
  STATE_WORDS,
  sourceTitle,
  stateOf,
  titleOf,
  windowOf,
} from '@beckon/shared/ui/pane-words';
import { PressHold } from '@beckon/shared/ui/press-hold';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { follow, live } from '../data/index.ts';
import { hrefOf, paneHref } from '../router.ts';
import { viewStyles } from '../view-styles.ts';

const inState =
  (...states: PaneState[]) =>
  (pane: Pane) =>
    states.includes(stateOf(pane));

const FILTERS = {
  All: () => true,
  'Needs you': inState('waiting', 'maybe', 'done', 'error'),
  Working: inState('running'),
  Agents: (pane: Pane) => pane.agent !== null,
  Idle: inState('idle'),
  Closed: hasEnded,
};

type Filter = keyof typeof FILTERS;

const naturally = new Intl.Collator(undefined, { numeric: true }).compare;

/** Every pane, by host, session and window. */
@customElement('bk-pane-list')
export class PaneList extends LitElement {
  /** The pane that is open beside the list. */
  @property() current = '';
  @state() private text = '';
  @state() private filter: Filter = 'All';
  private readonly hold = new PressHold(this);

  constructor() {
    super();
    follow(this, live);
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override render(): TemplateResult {
    const words = this.text.toLowerCase().split(/\s+/);
    const panes = [...live.panes.values()]
      .filter((pane) => FILTERS[this.filter](pane) && words.every((word) => wordsOf(pane).includes(word)))
      .sort(byPlace);
    const text = this.text.trim();
    return html`
      <div class="stack filters">
        <input type="search" aria-label="Filter panes" placeholder="Filter panes" autocapitalize="off"
          autocorrect="off" @input=${this.onInput} />
        <div class="pills" role="group" aria-label="Show">
          ${(Object.keys(FILTERS) as Filter[]).map((filter) => this.renderPill(filter))}
        </div>
      </div>
      <div class="scroll">
        ${groupBy(panes, (pane) => pane.source).map(([source, group]) => this.renderHost(source, group))}
        ${panes.length === 0 && live.loaded ? this.renderEmpty() : nothing}
        ${text ? html`<a class="pane" href=${hrefOf('search', { q: text })}>${icon('search')} Search the logs for “${text}”</a>` : nothing}
      </div>
    `;
  }

  private renderPill(filter: Filter): TemplateResult {
    const choose = () => {
      this.filter = filter;
    };
    return html`<button aria-pressed=${filter === this.filter} @click=${choose}>${filter}</button>`;
  }

  private renderEmpty(): TemplateResult {
    const words =
      live.panes.size > 0
        ? 'No pane matches.'
        : 'No panes yet. Start an agent in tmux or with beckon run, and it shows up here.';
    return html`<div class="empty"><p>${words}</p></div>`;
  }

  private renderHost(source: string, panes: Pane[]): TemplateResult {
    return html`
      <h2 class="clip">${sourceTitle(source)}</h2>
      ${repeat(
        groupBy(panes, (pane) => pane.session),
        ([session]) => session,
        ([session, group]) => html`
          <h3 class="clip">${headingOf(session, group)}</h3>
          <ul>${repeat(
            group,
            (pane) => pane.uid,
            (pane) => this.renderPane(pane),
          )}</ul>
        `,
      )}
    `;
  }

  private renderPane(pane: Pane): TemplateResult {
    const state = stateOf(pane);
    const name = pane.name ?? windowOf(pane);
    const program = joinDistinct([programOf(pane)], [name]);
    const folder = folderOf(pane) === pane.session ? '' : folderOf(pane);
    const exit = pane.exit_code ? `exit code ${pane.exit_code}` : '';
    const lastWords = pane.source === 'gateway' && hasEnded(pane) ? pane.summary : '';
    const about = joinDistinct([exit, lastWords, program, folder, pane.branch, titleOf(pane)], [name]);
    return html`<li>
      <a class="pane" href=${paneHref(pane.uid)} aria-current=${pane.uid === this.current ? 'page' : nothing}>
        <span aria-hidden="true">${stateMark(state)}</span>
        <span class="grow">
          <span class="row">
            <span class="grow clip"><span class="note">${isInTmux(pane) ? pane.window_index : nothing}</span> ${name}</span>
            ${pane.muted ? html`<span class="row note" role="img" aria-label="Muted">${icon('muted')}</span>` : nothing}
            <span class="note state ${state}">${STATE_WORDS[state]}</span>
          </span>
          <span class="row note">
            <span class="grow clip">${about}</span> ${hasEnded(pane) ? html`<bk-age since=${pane.since}></bk-age>` : nothing}
          </span>
        </span>
      </a>
    </li>`;
  }

  private onInput(event: InputEvent): void {
    this.text = (event.target as HTMLInputElement).value;
  }

  static override styles = [
    viewStyles,
    css`
      .filters { padding: 12px; }
      .scroll { padding: 0 6px 16px; }
      h2 { margin: 12px 10px 0; color: var(--secondary); font-size: var(--size-xs); letter-spacing: 0.06em; text-transform: uppercase; }
      h3 { margin: 10px 10px 2px; font-size: var(--size-s); }
      .pane {
        display: flex;
        align-items: center;
        gap: 10px;
        min-height: 52px;
        padding: 4px 10px;
        border-radius: var(--radius);
        color: inherit;
        text-decoration: none;
        outline-offset: -2px;
        overflow-wrap: anywhere;
      }
      .pane:hover { background: var(--surface); }
      .pane[aria-current] { background: var(--raised); }
      .pane > [aria-hidden] { display: flex; }
      bk-age { font-size: var(--size-xs); }
      .state { font-size: var(--size-xs); white-space: nowrap; }
      .state:is(.waiting, .maybe) { color: var(--waiting); }
      .state.waiting { font-weight: 650; }
      .state.done { color: var(--success); }
      .state.error { color: var(--error); }
    `,
  ];
}

function headingOf(session: string, panes: Pane[]): TemplateResult {
  const projects = joinDistinct(panes.map(projectOf));
  return html`${projects} ${projects === session ? nothing : html`<span class="note">tmux ${session}</span>`}`;
}

function wordsOf(pane: Pane): string {
  const { name, source, session, window, title, cwd, branch, command, agent, pane_id: id } = pane;
  const fields = [name, source, session, window, title, cwd, branch, command, agent, id];
  return [...fields, STATE_WORDS[stateOf(pane)]].join(' ').toLowerCase();
}

function byPlace(a: Pane, b: Pane): number {
  return (
    Number(b.source === 'local') - Number(a.source === 'local') ||
    // Each question of a script leaves a closed row, and those must not bury the others.
    Number(a.source === 'gateway') - Number(b.source === 'gateway') ||
    naturally(a.source, b.source) ||
    naturally(a.session, b.session) ||
    a.window_index - b.window_index ||
    historyOf(b).localeCompare(historyOf(a)) ||
    naturally(a.pane_id, b.pane_id)
  );
}

/** Outside tmux, ended sessions follow the open ones, the newest first. */
function historyOf(pane: Pane): string {
  return hasEnded(pane) && !isInTmux(pane) ? pane.since : 'open';
}

function groupBy(panes: Pane[], keyOf: (pane: Pane) => string): [string, Pane[]][] {
  return [...new Set(panes.map(keyOf))].map((key) => [key, panes.filter((pane) => keyOf(pane) === key)]);
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pane-list': PaneList;
  }
}
