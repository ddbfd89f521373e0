import { ENTRY_STATES } from '@beckon/shared/conductor/words';
import type { ConductorEntry, ConductorKind, ConductorLink } from '@beckon/shared/protocol/conductor';
import { icon } from '@beckon/shared/ui/icons';
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { renderMarkdown } from '../components/conversation/markdown.ts';
import { markdownStyles } from '../components/conversation/styles.ts';
import { follow, live } from '../data/index.ts';
import { hrefOf, paneHref, taskHref } from '../router.ts';
import '../tasks/bk-task-orders.ts';
import { taskOutbox } from '../tasks/data/index.ts';
import { viewStyles } from '../view-styles.ts';
import { Fetched } from './fetched.ts';
import { conductorRequests } from './requests.ts';

const PAGE_ENTRIES = 50;
/** The most that the relay gives at once. */
const MAX_ENTRIES = 500;

const KINDS: Record<ConductorKind, string> = {
  check: 'Check',
  action: 'Action',
  alert: 'Alert',
  route: 'Route',
  spawn: 'Spawn',
  ask: 'Ask',
};

/** What the conductor was told and what it did, newest first. Its slot stands beside the filter. */
@customElement('bk-conductor-log')
export class ConductorLog extends LitElement {
  private kind = '';
  private limit = PAGE_ENTRIES;
  private readonly log = new Fetched(this, () =>
    conductorRequests.log({ kind: this.kind, limit: this.limit }),
  );

  constructor() {
    super();
    follow(this, live, taskOutbox);
  }

  protected override render(): TemplateResult {
    const entries = this.log.value;
    const unsent = taskOutbox.entries.filter(({ order }) => order.kind === 'conductor');
    const rows = repeat(entries ?? [], ({ id }) => id, renderEntry);
    const hasMore = entries?.length === this.limit && this.limit < MAX_ENTRIES;
    return html`
      <div class="row">
        <div class="grow"><slot></slot></div>
        <select aria-label="Kind of entry" @change=${this.filter}>
          <option value="">All kinds</option>
          ${Object.entries(KINDS).map(([kind, label]) => html`<option value=${kind}>${label}</option>`)}
        </select>
      </div>
      <bk-task-orders .entries=${unsent}></bk-task-orders>
      ${entries?.length === 0 ? this.renderEmpty() : nothing}
      ${entries?.length ? html`<ul class="panel" aria-label="Log">${rows}</ul>` : nothing}
      ${hasMore ? html`<button @click=${this.showOlder}>Show older</button>` : nothing}
    `;
  }

  private renderEmpty(): TemplateResult {
    return html`<div class="empty">
      ${icon('conductor')}
      <h2>${this.kind ? 'None of that kind' : 'Nothing has happened yet'}</h2>
      <p>Once it runs, each check, act and alert is listed here, with your messages and its replies.</p>
    </div>`;
  }

  private filter({ target }: { target: HTMLSelectElement }): void {
    this.kind = target.value;
    this.limit = PAGE_ENTRIES;
    void this.log.refresh();
  }

  private showOlder(): void {
    this.limit += PAGE_ENTRIES;
    void this.log.refresh();
  }

  static override styles = [
    viewStyles,
    markdownStyles,
    css`
      :host { flex: none; gap: 12px; }
      select:not([hidden]) { flex: none; width: auto; padding-block: 0; border-color: var(--border-strong); border-radius: 22px; color: var(--secondary); }
      .entry { gap: 6px; overflow-wrap: anywhere; }
      ul > li.entry, ul > li.entry > * + * { margin-top: 0; }
      .head { align-items: baseline; font-size: var(--size-s); }
      .kind { flex: none; padding: 1px 8px; border-radius: 10px; background: var(--raised); font-weight: 600; }
      .kind.alert { background: var(--waiting-fill); color: var(--on-waiting); }
      .links { display: flex; flex-wrap: wrap; gap: 4px 12px; }
      .links a { max-width: 100%; min-height: 24px; }
      .text { white-space: pre-wrap; }
      .reply { padding-left: 12px; border-left: 3px solid var(--accent); }
      .button { justify-self: start; }
      @media (min-width: 768px) {
        select:not([hidden]) { min-height: 30px; font-size: var(--size-s); }
      }
    `,
  ];
}

function renderEntry(entry: ConductorEntry): TemplateResult {
  const { kind, state, at, text, why, reason, reply, links, device, proposal } = entry;
  const start =
    proposal &&
    html`<a class="button" href=${hrefOf('new-task', proposal)}>Start it in ${proposal.project} yourself</a>`;
  return html`<li class="entry stack">
    <div class="row head">
      <span class="kind ${kind}">${KINDS[kind]}</span>
      <p class="grow links">${device ? html`<span class="note">${device}</span>` : nothing}${links.map(renderLink)}</p>
      <strong class=${state === 'refused' ? 'bad' : 'warn'}>${ENTRY_STATES[state]}</strong>
      <time class="note" datetime=${at}>${clockTime(at)}</time>
    </div>
    <p class="text ${kind === 'check' ? 'note' : ''}">${revealHidden(text)}</p>
    ${why ? html`<p class="note">Its reason: ${revealHidden(why)}</p>` : nothing}
    ${reason ? html`<p class="note ${state === 'refused' ? 'bad' : 'warn'}">${reason}</p>` : nothing}
    ${reply ? html`<div class="reply">${renderMarkdown(reply)}</div>` : nothing} ${start}
  </li>`;
}

/** A pane is forgotten some time after it has closed, and the log outlasts it. */
function renderLink({ label, uid = '', task }: ConductorLink): TemplateResult {
  const href = task ? taskHref(task) : live.panes.has(uid) && paneHref(uid);
  return href
    ? html`<a class="clip" href=${href}>${label}</a>`
    : html`<span class="note clip">${label}</span>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-conductor-log': ConductorLog;
  }
}
