import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import type { PaneLog } from '../data/pane-log.ts';
import type { Found } from './bk-terminal.ts';
import { LogSearch, SEARCHED_HERE } from './log-search.ts';

/** Steps through the matches in one pane's whole log, newest first. */
@customElement('bk-find-bar')
export class FindBar extends LitElement {
  @property() uid = '';
  @property({ attribute: false }) log!: PaneLog;
  @state() private index = 0;
  @query('input') private input!: HTMLInputElement;
  private readonly search = new LogSearch(this, () => this.log.inMemory());

  private get count(): number {
    return this.search.result?.matches.length ?? 0;
  }

  protected override render(): TemplateResult {
    const none = this.count === 0;
    return html`
      <input type="search" aria-label="Search this pane" placeholder="Search this pane" autocapitalize="off"
        autocorrect="off" enterkeyhint="search" @input=${this.onInput} @keydown=${this.onKeyDown} />
      <p class="note" role="status">${this.progress()}</p>
      <button class="quiet square" aria-label="Older match" ?disabled=${none} @click=${() => this.show(this.index + 1)}>${icon('up')}</button>
      <button class="quiet square" aria-label="Newer match" ?disabled=${none} @click=${() => this.show(this.index - 1)}>${icon('down')}</button>
      <p class="note scope" role="status">${this.search.searchedHere ? SEARCHED_HERE : ''}</p>
    `;
  }

  protected override firstUpdated(): void {
    this.input.focus();
  }

  private progress(): string {
    const { result, error } = this.search;
    if (!result) return error;
    return this.count === 0 ? 'No match' : `${this.index + 1} of ${this.count}${result.more ? '+' : ''}`;
  }

  private onInput(): void {
    this.search.find(this.input.value, this.uid, () => this.show(0));
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && !event.isComposing) this.show(this.index + (event.shiftKey ? -1 : 1));
  }

  private show(index: number): void {
    this.index = (index + this.count) % this.count || 0;
    const match = this.search.result?.matches[this.index];
    if (match) emit(this, 'bk-found', { line: match.line, text: this.search.text });
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-wrap: wrap; align-items: center; }
      input { flex: 1 1 0; min-width: 0; }
      p { flex: none; max-width: 40%; padding: 0 4px 0 10px; }
      .scope { flex-basis: 100%; max-width: none; padding: 0; }
      .scope:not(:empty) { padding-top: 6px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-find-bar': FindBar;
  }
  interface HTMLElementEventMap {
    'bk-found': CustomEvent<Found>;
  }
}
