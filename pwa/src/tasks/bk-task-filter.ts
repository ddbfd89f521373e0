import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { filterStyles } from '../components/filter-styles.ts';
import { access, follow } from '../data/index.ts';
import { hrefOf, router } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import { tasks } from './data/index.ts';
import { type Choice, onValue, options } from './fields.ts';
import { type Filter, filterOf, GROUPINGS } from './filter.ts';

/** The filter of Tasks and the Board. It lives in the address, and goes along from one to the other. */
@customElement('bk-task-filter')
export class TaskFilter extends LitElement {
  constructor() {
    super();
    follow(this, access, router, tasks);
  }

  protected override render(): TemplateResult {
    const filter = filterOf(router.route.params);
    const named = (names: (string | null)[]): Choice[] =>
      [...new Set(names)].flatMap((name) => (name ? [[name, name] as const] : []));
    const projects = named([
      ...tasks.projects.map(({ name }) => name),
      ...tasks.all.map(({ project }) => project),
      filter.project,
    ]);
    const agents = named([...tasks.all.map(({ agent }) => agent), filter.agent]);
    const groupings = GROUPINGS.map((name): Choice => [name, `By ${name}`]);
    const [other, otherName] =
      router.route.view === 'board' ? (['tasks', 'list'] as const) : (['board', 'board'] as const);
    const select = (name: keyof Filter, label: string, any: string, choices: Choice[]) =>
      html`<select class=${filter[name] ? 'chosen' : ''} aria-label=${label} @change=${this.choose(name)}>${options([['', any], ...choices], filter[name])}</select>`;
    return html`
      <div class="row find">
        <input class="grow" type="search" aria-label="Search the tasks" placeholder="Search" maxlength="200"
          autocapitalize="off" autocorrect="off" .value=${filter.q} @input=${this.choose('q')} />
        <a class="button square" href=${hrefOf(other, filter)} aria-label="Show as a ${otherName}" title="Show as a ${otherName}">${icon(other)}</a>
        ${access.noFreeInput ? nothing : html`<a class="button primary" href=${hrefOf('new-task', { project: filter.project })}>New task</a>`}
      </div>
      <div class="filters">
        ${select('project', 'Project', 'All projects', projects)}
        ${select('agent', 'Agent', 'All agents', agents)}
        ${select('group', 'Grouping', 'No groups', groupings)}
      </div>
    `;
  }

  private choose(name: keyof Filter): (event: Event) => void {
    return onValue((value) => {
      const { view, params } = router.route;
      router.replace(hrefOf(view, { ...Object.fromEntries(params), [name]: value }));
    });
  }

  static override styles = [
    viewStyles,
    filterStyles,
    css`
      :host { flex: none; flex-flow: row wrap; gap: 8px 12px; }
      .find { flex: 1 1 340px; min-width: 0; }
      .button { flex: none; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-task-filter': TaskFilter;
  }
}
