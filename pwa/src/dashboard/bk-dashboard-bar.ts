import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { filterStyles } from '../components/filter-styles.ts';
import { choices, FACETS, type Facet } from '../data/dashboard-choices.ts';
import { follow } from '../data/index.ts';
import { fadingEdge } from '../view-styles.ts';
import { FACET_NAMES, valuesOf } from './arrange.ts';
import './bk-key-help.ts';
import type { KeyHelp } from './bk-key-help.ts';
import { toggleSound } from './chime.ts';
import { icons } from './icons.ts';

type Option = readonly [value: string, words: string];

const EVERY: Record<Facet, string> = {
  host: 'All hosts',
  project: 'All projects',
  agent: 'All agents',
  status: 'Any status',
};
const GROUPINGS: Option[] = [['', 'No groups'], ...FACETS.map((facet): Option => [facet, `By ${facet}`])];

/** The search, the filters, the grouping and the sound. It sends `bk-search`; the rest is stored. */
@customElement('bk-dashboard-bar')
export class DashboardBar extends LitElement {
  @property({ attribute: false }) panes: readonly Pane[] = [];
  @property() search = '';
  @query('bk-key-help') private help?: KeyHelp;

  constructor() {
    super();
    follow(this, choices);
  }

  focusOn(control: 'input' | 'select'): void {
    this.renderRoot.querySelector(control)?.focus();
  }

  showKeys(): void {
    this.help?.show();
  }

  clear(): void {
    for (const facet of FACETS) choices.choose(facet, '');
    emit(this, 'bk-search', '');
  }

  protected override render(): TemplateResult {
    const { groupBy, sound } = choices.values;
    const search = ({ target }: InputEvent & { target: HTMLInputElement }) =>
      emit(this, 'bk-search', target.value);
    return html`
      <input type="search" aria-label="Search the panes" placeholder="Search the panes" autocapitalize="off" spellcheck="false"
        .value=${live(this.search)} @input=${search} />
      <div class="filters">
        ${FACETS.map((facet) => this.renderFilter(facet))}
        ${renderSelect('Group', GROUPINGS, groupBy, (value) => choices.choose('groupBy', value as Facet | ''))}
      </div>
      <div class="tools">
        <button class="quiet square" aria-label="Sound for a new question" title="Sound for a new question (s)" aria-pressed=${sound}
          @click=${toggleSound}>${sound ? icons.sound : icons.silence}</button>
        <button class="quiet square keys" aria-label="Keys" title="Keys (?)" @click=${this.showKeys}>${icon('keys')}</button>
      </div>
      <bk-key-help></bk-key-help>
    `;
  }

  private renderFilter(facet: Facet): TemplateResult {
    const chosen = choices.values[facet];
    // The chosen value is listed even when no pane has it now.
    const values = new Set(['', ...valuesOf(this.panes, facet), chosen]);
    const options = [...values].map((value): Option => [value, value || EVERY[facet]]);
    return renderSelect(FACET_NAMES[facet], options, chosen, (value) => choices.choose(facet, value));
  }

  static override styles = [
    baseStyles,
    filterStyles,
    css`
      :host { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; }
      input[type='search'] { flex: 1 1 160px; }
      .tools { display: flex; gap: 2px; }
      /* The bar never scrolls away, so a second row would be taken from the tiles. */
      @media (width < 768px) {
        .filters { flex: 1 0 100%; flex-wrap: nowrap; order: 1; margin: -3px; padding: 3px; overflow-x: auto; scrollbar-width: none; ${fadingEdge} }
      }
      @media (min-width: 768px) { input[type='search'] { max-width: 260px; } .tools { margin-left: auto; } }
      @media (pointer: coarse) { .keys { display: none; } }
      @media (pointer: fine) {
        :host { --tap: 34px; }
        input[type='search'], .filters select { padding-block: 0; font-size: var(--size-s); }
      }
    `,
  ];
}

function renderSelect(
  label: string,
  options: Option[],
  chosen: string,
  choose: (value: string) => void,
): TemplateResult {
  const change = ({ target }: Event & { target: HTMLSelectElement }) => choose(target.value);
  return html`<select aria-label=${label} class=${chosen ? 'chosen' : ''} @change=${change}>
    ${repeat(
      options,
      ([value]) => value,
      ([value, words]) => html`<option value=${value} .selected=${value === chosen}>${words}</option>`,
    )}
  </select>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-dashboard-bar': DashboardBar;
  }
  interface HTMLElementEventMap {
    'bk-search': CustomEvent<string>;
  }
}
