import { icon } from '@beckon/shared/ui/icons';
import { paneHeading } from '@beckon/shared/ui/pane-heading';
import { drawLine, terminalStyles } from '@beckon/shared/ui/terminal/draw-line';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { LogSearch, SEARCHED_HERE } from '../components/log-search.ts';
import type { Match } from '../data/cache/search.ts';
import { follow, live } from '../data/index.ts';
import { hrefOf, paneHref, router } from '../router.ts';
import { viewStyles } from '../view-styles.ts';

/** Searches every pane's log. The text is in the address, so Back returns to the results. */
@customElement('bk-search')
export class SearchView extends LitElement {
  @property() text = '';
  private readonly search = new LogSearch(this);

  constructor() {
    super();
    follow(this, live);
  }

  protected override willUpdate(): void {
    if (this.text !== this.search.text) this.search.find(this.text);
  }

  protected override render(): TemplateResult {
    const { result, error } = this.search;
    const matches = result?.matches ?? [];
    const uids = [...new Set(matches.map(({ uid }) => uid))];
    return html`<div class="scroll"><div class="column">
      <input type="search" aria-label="Search all logs" placeholder="Search all logs" autocapitalize="off"
        autocorrect="off" .value=${this.text} @input=${onInput} />
      <p class="note ${error ? 'bad' : ''}" role="status">${error || this.progress()}</p>
      ${this.search.searchedHere ? html`<p class="note warn" role="status">${SEARCHED_HERE}</p>` : nothing}
      ${uids.map((uid) => this.renderPane(uid, matches))}
      ${
        this.text.trim()
          ? nothing
          : html`<div class="empty">${icon('search')}<h2>Search every log</h2><p>Find a file name or an error in all that your panes have printed.</p></div>`
      }
    </div></div>`;
  }

  private progress(): string {
    const { result } = this.search;
    if (!result) return this.text.trim() ? 'Searching' : '';
    const count = result.matches.length;
    if (result.more) return `The newest ${count} matches. Add a word to narrow them.`;
    return count === 0 ? 'No line holds that text.' : `${count} ${count === 1 ? 'match' : 'matches'}`;
  }

  private renderPane(uid: string, matches: readonly Match[]): TemplateResult | typeof nothing {
    const pane = live.panes.get(uid);
    if (!pane) return nothing;
    const { text: q } = this.search;
    const row = ({ line, text }: Match) => html`<li><a href=${paneHref(uid, { line, q })}>
      <span class="note">${line + 1}</span>${guard([text, q], () => drawLine(text, [], q))}
    </a></li>`;
    return html`<section class="panel">
      ${paneHeading(pane, paneHref(uid))}
      <ul>${matches.filter((match) => match.uid === uid).map(row)}</ul>
    </section>`;
  }

  static override styles = [
    viewStyles,
    terminalStyles,
    css`
      .panel { overflow: hidden; }
      .heading { margin: 8px 14px; }
      li a {
        display: grid;
        grid-template-columns: 3.4em minmax(0, 1fr);
        align-items: center;
        min-height: var(--tap);
        padding: 6px 14px;
        border-top: 1px solid var(--border);
        color: inherit;
        font-size: var(--size-s);
        text-decoration: none;
        outline-offset: -2px;
      }
      li a:hover { background: var(--raised); }
    `,
  ];
}

function onInput(event: InputEvent): void {
  router.replace(hrefOf('search', { q: (event.target as HTMLInputElement).value }));
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-search': SearchView;
  }
}
