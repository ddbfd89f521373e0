import { messageOf, withoutFields } from '@beckon/shared/client/errors';
import type { AuditQuery } from '@beckon/shared/client/relay-client';
import type { AuditEntry } from '@beckon/shared/protocol/input';
import '@beckon/shared/ui/bk-context';
import { fateWords, reasonFor } from '@beckon/shared/ui/fate';
import { icon } from '@beckon/shared/ui/icons';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import '../components/bk-audit-download.ts';
import { auditNews, live, relay } from '../data/index.ts';
import { hrefOf, paneHref, router } from '../router.ts';
import { viewStyles } from '../view-styles.ts';

const PAGE_ENTRIES = 50;
/** Past this, the newest entries give way to older ones. */
const MAX_ENTRIES = 1000;

const FILTERS: Record<string, Pick<AuditQuery, 'action' | 'state'>> = {
  All: {},
  Answers: { action: 'answer' },
  Messages: { action: 'message' },
  'Not sent': { state: 'refused' },
  'No effect': { state: 'delivered' },
  Keys: { action: 'keys' },
  Stops: { action: 'interrupt' },
};

const ACTION_WORDS = {
  answer: 'Answer',
  message: 'Message',
  keys: 'Keys',
  interrupt: 'Stop',
  task: 'Task',
  attach: 'Attach',
};

/** Who sent what to which pane, and how it ended. The filters are in the address. */
@customElement('bk-audit')
export class AuditView extends LitElement {
  @property({ attribute: false }) params = new URLSearchParams();
  @state() private entries: readonly AuditEntry[] | undefined;
  @state() private more = false;
  @state() private error = '';
  private latestRequest = 0;
  private stopListening: (() => void) | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.stopListening = auditNews.subscribe(() => {
      // Someone who has asked for older entries is reading them.
      if ((this.entries?.length ?? 0) <= PAGE_ENTRIES) void this.load();
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stopListening?.();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('params')) void this.load();
  }

  protected override render(): TemplateResult {
    const shown = this.params.get('show') ?? 'All';
    const onInput = (event: InputEvent) => this.filter({ q: (event.target as HTMLInputElement).value });
    return html`<div class="scroll"><div class="column">
      <input type="search" aria-label="Filter the audit" placeholder="Filter by text, pane or device"
        autocapitalize="off" autocorrect="off" .value=${this.params.get('q') ?? ''} @input=${onInput} />
      <div class="pills" role="group" aria-label="Show">
        ${this.renderPaneFilter()}
        ${Object.keys(FILTERS).map(
          (show) =>
            html`<button aria-pressed=${show === shown} @click=${() => this.filter({ show })}>${show}</button>`,
        )}
      </div>
      ${this.error ? html`<p class="bad" role="alert">${this.error}</p>` : nothing}
      ${this.entries?.length === 0 ? this.renderEmpty() : nothing}
      ${this.entries?.length ? html`<bk-audit-download .query=${this.query}></bk-audit-download>` : nothing}
      ${this.entries?.length ? html`<ul class="panel">${this.entries.map(renderEntry)}</ul>` : nothing}
      ${this.more ? html`<button @click=${() => this.load(this.entries)}>Show older</button>` : nothing}
    </div></div>`;
  }

  private renderPaneFilter(): TemplateResult | typeof nothing {
    const uid = this.params.get('pane');
    if (!uid) return nothing;
    const pane = live.find(uid);
    const name = pane ? labelOf(pane) : (this.entries?.[0]?.pane_name ?? 'One pane');
    return html`<button aria-pressed="true" @click=${() => this.filter({ pane: '' })}>${name} ${icon('close')}</button>`;
  }

  private renderEmpty(): TemplateResult {
    const filtered = [...this.params.values()].some((value) => value !== 'All');
    return html`<div class="empty">
      ${icon('audit')}
      <h2>${filtered ? 'Nothing matches' : 'Nothing has been sent yet'}</h2>
      <p>${filtered ? 'Try another word or filter.' : 'Answer a question, and it is recorded here with its outcome.'}</p>
    </div>`;
  }

  private get query(): AuditQuery {
    const { show = 'All', q, pane } = Object.fromEntries(this.params);
    return { ...FILTERS[show], q, pane };
  }

  private filter(change: Record<string, string>): void {
    router.replace(hrefOf('audit', { ...Object.fromEntries(this.params), ...change }));
  }

  /** Loads the page that follows `held`. */
  private async load(held: readonly AuditEntry[] = []): Promise<void> {
    const request = ++this.latestRequest;
    try {
      const page = await relay.audit({ ...this.query, before: held.at(-1)?.id, limit: PAGE_ENTRIES });
      if (request !== this.latestRequest) return;
      this.entries = [...held, ...page].slice(-MAX_ENTRIES);
      this.more = page.length === PAGE_ENTRIES;
      this.error = '';
    } catch (error) {
      if (request === this.latestRequest) this.error = messageOf(error);
    }
  }

  static override styles = [
    viewStyles,
    css`
      li.stack { gap: 6px; overflow-wrap: anywhere; }
      li a { color: inherit; font-weight: 650; text-decoration: none; }
      li a:hover { text-decoration: underline; }
      .outcome { flex: none; font-size: var(--size-s); }
      .asked { color: var(--secondary); }
      .value { white-space: pre-wrap; }
    `,
  ];
}

function actFate(state: AuditEntry['state']): { label: string; tone: string } {
  if (state === 'confirmed') return { label: 'Done', tone: 'good' };
  if (state === 'refused') return { label: 'Refused', tone: 'bad' };
  return { label: state === 'sending' ? 'Under way' : 'Unknown', tone: 'warn' };
}

function renderEntry(entry: AuditEntry): TemplateResult {
  const { action, state, reason, message, context } = entry;
  const { label, tone } =
    action === 'task' || action === 'attach' ? actFate(state) : fateWords(action, { state });
  const href = entry.uid ? paneHref(entry.uid) : hrefOf(action === 'task' ? 'conductor' : 'workspaces');
  const hidden =
    action === 'interrupt' ? '' : html`<em class="note">not recorded, as it may be a secret</em>`;
  return html`<li class="stack">
    <div class="row">
      <p class="grow clip"><a href=${href}>${entry.pane_name}</a></p>
      <strong class="outcome ${tone}">${label}</strong>
    </div>
    ${entry.prompt ? html`<p class="asked">${entry.prompt}</p>` : nothing}
    ${context ? html`<bk-context .text=${context}></bk-context>` : nothing}
    <p><span class="note">${ACTION_WORDS[action]}</span> <span class="value">${entry.value ?? hidden}</span></p>
    ${reason ? html`<p class="note bad">${reasonFor(reason) ?? withoutFields(message ?? 'The relay refused it.')}</p>` : nothing}
    <p class="note">${entry.device} · <time datetime=${entry.at}>${clockTime(entry.at)}</time></p>
  </li>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-audit': AuditView;
  }
}
