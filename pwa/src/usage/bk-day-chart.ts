import type { UsageReport } from '@beckon/shared/protocol/usage';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { countInWords } from '@beckon/shared/usage/words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import {
  amountInWords,
  colourOf,
  costInWords,
  dayInWords,
  type Measure,
  scaleFor,
  sizeOf,
} from './measure.ts';
import { chartStyles } from './styles.ts';

type Day = UsageReport['by_day'][number];

const STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

/** A column a day, stacked by agent. It is one slider: a finger, the mouse or the arrows pick the day that is read out. */
@customElement('bk-day-chart')
export class DayChart extends LitElement {
  @property({ attribute: false }) days: readonly Day[] = [];
  @property() measure: Measure = 'cost';
  @state() private picked = '';

  private get index(): number {
    const found = this.days.findIndex(({ day }) => day === this.picked);
    return found < 0 ? this.days.length - 1 : found;
  }

  protected override render(): TemplateResult | typeof nothing {
    const { days, measure, index } = this;
    const shown = days[index];
    if (!shown) return nothing;
    const scale = scaleFor(Math.max(...days.map((day) => sizeOf(day, measure))), measure);
    const agents = [...new Set(days.flatMap((day) => day.agents.map(({ name }) => name)))].sort();
    const dates = [0, Math.floor((days.length - 1) / 2), days.length - 1].map((at) =>
      dayInWords(days[at]?.day ?? ''),
    );
    const figures = `${costInWords(shown)} · ${countInWords(shown.tokens)} tokens`;
    return html`
      <p class="row readout"><strong>${dayInWords(shown.day, 'short')}</strong><span class="figure">${figures}</span></p>
      <div class="chart">
        <div class="axis" aria-hidden="true">${[scale, scale / 2, 0].map((amount) => html`<span>${amountInWords(amount, measure)}</span>`)}</div>
        <div class="plot ${days.length > 45 ? 'dense' : ''}" role="slider" tabindex="0" aria-label="Day" aria-valuemin="1" aria-valuemax=${days.length}
          aria-valuenow=${index + 1} aria-valuetext="${dayInWords(shown.day, 'short')}: ${figures}"
          @pointerdown=${this.point} @pointermove=${this.point} @keydown=${this.step}>
          ${days.map((day) => this.renderColumn(day, agents, scale, day === shown))}
        </div>
        <div class="dates" aria-hidden="true">${dates.map((date) => html`<span>${date}</span>`)}</div>
      </div>
      <ul class="legend" aria-label="Agents on that day">${agents.map((name) => this.renderKey(name, shown))}</ul>
      <details><summary>Show as a table</summary>${renderTable(days)}</details>
    `;
  }

  private renderColumn(day: Day, agents: (string | null)[], scale: number, isShown: boolean): TemplateResult {
    const parts = agents.flatMap(
      (name) => day.agents.find((share) => share.name === name && sizeOf(share, this.measure) > 0) ?? [],
    );
    return html`<div class="day ${isShown ? 'shown' : ''}">${parts.map(
      (part) =>
        html`<i class=${colourOf(part.name)} .style=${`height: ${(100 * sizeOf(part, this.measure)) / scale}%`}></i>`,
    )}</div>`;
  }

  private renderKey(name: string | null, { agents }: Day): TemplateResult {
    const share = agents.find((one) => one.name === name);
    const amount = share && (this.measure === 'cost' ? costInWords(share) : countInWords(share.tokens));
    return html`<li class="row">
      <span class="swatch ${colourOf(name)}"></span><span class="clip" title=${name ?? ''}>${name ?? 'Other'}</span>
      <span class="note figure">${amount}</span>
    </li>`;
  }

  private point(event: PointerEvent): void {
    const { left, width } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    this.pick(Math.floor(((event.clientX - left) / width) * this.days.length));
  }

  private step(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.pick(this.index + step);
  }

  private pick(index: number): void {
    this.picked = this.days[Math.max(0, Math.min(this.days.length - 1, index))]?.day ?? '';
  }

  static override styles = [
    baseStyles,
    chartStyles,
    css`
      .readout { justify-content: space-between; font-size: var(--size-s); }
      .chart { display: grid; grid-template: 150px auto / auto minmax(0, 1fr); gap: 6px 8px; margin: 18px 0 12px; }
      .axis, .dates { display: flex; justify-content: space-between; color: var(--secondary); font-size: var(--size-xs); }
      .axis { flex-direction: column; line-height: 0; text-align: right; }
      .dates { grid-column: 2; }
      .plot { display: flex; border-block: 1px solid var(--border); border-bottom-color: var(--border-strong); cursor: crosshair; touch-action: pan-y; }
      .plot { background: linear-gradient(var(--border), var(--border)) center / 100% 1px no-repeat; }
      .day { display: flex; flex: 1; flex-direction: column-reverse; align-items: center; min-width: 0; }
      .day.shown { background: color-mix(in srgb, var(--text) 9%, transparent); }
      .day i { flex: none; width: 72%; max-width: 56px; min-height: 1px; background: var(--series); }
      .day i + i { box-shadow: 0 1px var(--surface); }
      .day i:last-child { border-radius: 2px 2px 0 0; }
      .dense .day i { width: max(2px, 72%); }
      .legend { display: flex; flex-wrap: wrap; gap: 4px 16px; font-size: var(--size-s); }
      .legend .row { gap: 6px; max-width: 100%; }
      .legend .figure { flex: none; }
      summary { margin-bottom: -12px; padding: 13px 0; color: var(--secondary); font-size: var(--size-s); cursor: pointer; }
      table { margin-top: 12px; }
      tbody tr { border-top: 1px solid var(--border); }
      @media (min-width: 768px) { .chart { grid-template-rows: 200px auto; } }
    `,
  ];
}

function renderTable(days: readonly Day[]): TemplateResult {
  const row = (day: Day) => html`<tr>
    <th scope="row">${dayInWords(day.day, 'short')}</th>
    <td class="figure">${countInWords(day.tokens)}</td><td class="figure">${costInWords(day)}</td>
  </tr>`;
  return html`<table aria-label="Days with usage">
    <thead><tr><th scope="col">Day</th><th scope="col" class="figure">Tokens</th><th scope="col" class="figure">Cost</th></tr></thead>
    <tbody>${days
      .filter(({ calls }) => calls > 0)
      .reverse()
      .map(row)}</tbody>
  </table>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-day-chart': DayChart;
  }
}
