import type { ExportStatus, Tally, UsageReport } from '@beckon/shared/protocol/usage';
import { icon } from '@beckon/shared/ui/icons';
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { clockTime } from '@beckon/shared/ui/times';
import { countInWords } from '@beckon/shared/usage/words';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { access, follow, live } from '../data/index.ts';
import { type Kept, keep, readKept } from '../data/kept.ts';
import { hrefOf, router } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import './bk-day-chart.ts';
import './bk-share-table.ts';
import type { Subject } from './bk-share-table.ts';
import { budgetList } from './budget-list.ts';
import { Fetcher } from './fetcher.ts';
import { costInWords, dayInWords, type Measure } from './measure.ts';
import { chartStyles } from './styles.ts';

const PERIODS = new Map([
  [1, 'Today'],
  [7, '7 days'],
  [30, '30 days'],
  [90, '90 days'],
]);
const USUAL_PERIOD = 30;
const MAX_MODELS_NAMED = 3;

/** What the agents have used and cost. The period and the measure are in the address. */
@customElement('bk-usage')
export class UsageView extends LitElement {
  @property({ attribute: false }) params = new URLSearchParams();
  @state() private kept: Kept['usage'] | undefined;
  private readonly fetcher = new Fetcher<UsageReport>(this, () => `usage?days=${this.period}`, keepReport);
  private askedFor = 0;

  constructor() {
    super();
    follow(this, live);
    void readKept('usage').then(({ usage }) => {
      this.kept = usage;
    });
  }

  private get period(): number {
    const days = Number(this.params.get('days'));
    return PERIODS.has(days) ? days : USUAL_PERIOD;
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!changed.has('params') || this.period === this.askedFor) return;
    this.askedFor = this.period;
    void this.fetcher.load();
  }

  protected override render(): TemplateResult {
    const { answer, error } = this.fetcher;
    const isOld = error !== '' || live.isDown;
    const shown = answer ? { report: answer.value, at: answer.at } : isOld ? this.kept : undefined;
    if (!shown)
      return isOld ? this.renderUnreachable() : html`<p class="empty note" role="status">Adding it up…</p>`;
    const { report, at } = shown;
    const chosen = this.params.get('show');
    // A chart of costs would hide most of the work.
    const isMostlyUnpriced = report.total.unpriced_tokens > report.total.tokens / 2;
    const measure = chosen === 'cost' || chosen === 'tokens' ? chosen : isMostlyUnpriced ? 'tokens' : 'cost';
    return html`<div class="scroll"><div class="column">
      ${this.renderChoices(isOld ? report.by_day.length : this.period, measure, live.isDown)}
      ${isOld ? html`<p class="note warn" role="status">${live.isDown ? 'The relay cannot be reached.' : error} These figures are as of ${clockTime(at)}.</p>` : nothing}
      ${report.reading && !isOld ? html`<p class="note" role="status">Still reading the agents' transcripts. The figures will grow.</p>` : nothing}
      ${report.total.calls > 0 ? renderSummary(report) : nothing}
      ${report.total.calls > 0 && report.by_day.length > 1 ? renderDays(report, measure) : nothing}
      ${report.warnings.map((warning) => html`<p class="note warn aside">${revealHidden(warning)}</p>`)}
      ${report.budgets.length > 0 ? section('Budgets', budgetList(report.budgets)) : nothing}
      ${report.total.calls > 0 ? renderShares(report, measure) : renderEmpty(report)}
      ${report.langfuse ? section('Langfuse', renderExport(report.langfuse)) : nothing}
      <p class="note aside">
        Days are in the time zone ${report.time_zone}.
        ${report.budgets.length > 0 ? nothing : html`To set a budget, add <code>budgets: { day: 20 }</code> to config.yaml.`}
      </p>
    </div></div>`;
  }

  private renderChoices(period: number, measure: Measure, isDown: boolean): TemplateResult {
    const choose = (change: Record<string, string | number>) => () =>
      router.replace(hrefOf('usage', { ...Object.fromEntries(this.params), ...change }));
    const periodButton = ([days, label]: [number, string]) =>
      html`<button aria-pressed=${days === period} ?disabled=${isDown && days !== period} @click=${choose({ days })}>${label}</button>`;
    return html`<div class="choices">
      <div class="pills" role="group" aria-label="Period">${[...PERIODS].map(periodButton)}</div>
      <div class="pills" role="group" aria-label="Compare by">
        <button aria-pressed=${measure === 'cost'} @click=${choose({ show: 'cost' })}>Cost</button>
        <button aria-pressed=${measure === 'tokens'} @click=${choose({ show: 'tokens' })}>Tokens</button>
      </div>
    </div>`;
  }

  private renderUnreachable(): TemplateResult {
    const retry = html`<button @click=${() => this.fetcher.load()}>Try again</button>`;
    return html`<div class="empty" role="status">
      ${icon('detached')}
      <h2>${live.isDown ? 'The relay cannot be reached' : 'Usage could not be loaded'}</h2>
      <p>${live.isDown ? 'This device has no figures yet. They appear once the link is back.' : this.fetcher.error}</p>
      ${live.isDown ? nothing : retry}
    </div>`;
  }

  static override styles = [
    viewStyles,
    chartStyles,
    css`
      .column { max-width: 1120px; }
      section { display: grid; grid-template: auto 1fr / minmax(0, 1fr); gap: 12px; }
      .choices { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 12px; }
      .summary, .shares { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
      .summary { grid-template-columns: repeat(2, minmax(0, 1fr)); }
      .summary .big { font-size: var(--size-xl); font-weight: 650; line-height: 1.4; }
      .kinds { grid-column: 1 / -1; display: grid; grid-template-columns: repeat(4, auto); justify-content: space-between; align-content: center; gap: 12px; }
      .kinds dd { font-weight: 600; }
      .aside { padding: 0 4px; }
      code { font-size: var(--size-xs); white-space: nowrap; }
      @media (min-width: 900px) {
        .summary { grid-template-columns: repeat(4, minmax(0, 1fr)); }
        .kinds { grid-column: 3 / -1; }
        .shares, .budgets { grid-template-columns: repeat(2, minmax(0, 1fr)); }
        .budgets { column-gap: 42px; }
      }
    `,
  ];
}

function keepReport(report: UsageReport): void {
  // It holds the titles of tasks, and a relay that stores no output wants none on its devices.
  if (access.session?.logs_keep_ms !== null) keep({ usage: { report, at: Date.now() } }).catch(() => {});
}

function section(title: string, content: TemplateResult): TemplateResult {
  return html`<section><h2 class="section">${title}</h2><div class="panel padded">${content}</div></section>`;
}

function renderEmpty({ by_day, reading }: UsageReport): TemplateResult | typeof nothing {
  if (reading) return nothing;
  return html`<div class="empty">
    ${icon('usage')}
    <h2>${by_day.length === 1 ? 'Nothing used today' : `Nothing used since ${dayInWords(by_day[0]?.day ?? '')}`}</h2>
    <p>Run Claude Code, Codex, Gemini CLI or OpenCode on the relay's machine. Their tokens and cost appear here, with no set-up.</p>
  </div>`;
}

function renderSummary({ total, by_day, by_model }: UsageReport): TemplateResult {
  const today = by_day.length > 1 ? by_day.at(-1) : undefined;
  const tile = (
    name: string,
    figure: (tally: Tally) => string,
    otherwise: string,
  ) => html`<dl class="panel padded">
    <dt class="note">${name}</dt>
    <dd class="big figure">${figure(total)}</dd>
    <dd class="note">${today ? `${figure(today)} today` : otherwise}</dd>
  </dl>`;
  const kinds = {
    Input: total.input,
    Output: total.output,
    'Cache read': total.cache_read,
    'Cache write': total.cache_write,
  };
  const unpriced = by_model
    .filter((model) => model.unpriced_tokens > 0)
    .map(({ name }) => revealHidden(name ?? 'other models'));
  const named =
    unpriced.length > MAX_MODELS_NAMED ? [...unpriced.slice(0, MAX_MODELS_NAMED), 'others'] : unpriced;
  const warning = html`<p class="note warn aside">
    No price is known for ${new Intl.ListFormat('en').format(named)}. Costs and budgets leave out those
    ${countInWords(total.unpriced_tokens)} tokens until you add one under <code>usage.prices</code> in config.yaml.
  </p>`;
  return html`<div class="summary">
      ${tile('Cost', costInWords, 'at list prices')}
      ${tile('Tokens', ({ tokens }) => countInWords(tokens), `in ${countInWords(total.calls)} ${total.calls === 1 ? 'call' : 'calls'}`)}
      <dl class="panel padded kinds">${Object.entries(kinds).map(
        ([name, count]) =>
          html`<div><dt class="note">${name}</dt><dd class="figure">${countInWords(count)}</dd></div>`,
      )}</dl>
    </div>
    <p class="note aside">Costs are in US dollars at the API's list prices. With a subscription they are equivalents, not bills.</p>
    ${unpriced.length > 0 ? warning : nothing}`;
}

function renderDays({ by_day }: UsageReport, measure: Measure): TemplateResult {
  return section('By day', html`<bk-day-chart .days=${by_day} .measure=${measure}></bk-day-chart>`);
}

function renderShares(report: UsageReport, measure: Measure): TemplateResult {
  const table = (subject: Subject, shares: UsageReport['by_task']) =>
    section(
      `By ${subject.toLowerCase()}`,
      shares.length > 0
        ? html`<bk-share-table .subject=${subject} .shares=${shares} .measure=${measure}></bk-share-table>`
        : html`<p class="note">No <a href=${hrefOf('tasks')}>task</a> has used anything in this period.</p>`,
    );
  return html`<div class="shares">
      ${table('Project', report.by_project)} ${table('Task', report.by_task)}
      ${table('Agent', report.by_agent)} ${table('Model', report.by_model)}
    </div>`;
}

function renderExport({ sent, waiting, unsure, refused, failure }: ExportStatus): TemplateResult {
  const doubts = [
    unsure > 0 && `${unsure} may not have arrived, and are not sent twice.`,
    refused > 0 && `${refused} were refused.`,
  ];
  return html`<div class="stack">
    <p class="note">Calls sent: ${sent}. Waiting: ${waiting}. ${doubts.filter(Boolean).join(' ')}</p>
    ${failure ? html`<p class="note bad" role="status">${failure} Beckon keeps trying.</p>` : nothing}
  </div>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-usage': UsageView;
  }
}
