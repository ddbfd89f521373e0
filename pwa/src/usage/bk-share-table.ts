import type { UsageReport } from '@beckon/shared/protocol/usage';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { countInWords } from '@beckon/shared/usage/words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { taskHref } from '../router.ts';
import { colourOf, costInWords, type Measure, sizeOf } from './measure.ts';
import { chartStyles } from './styles.ts';

type Share = UsageReport['by_task'][number];
export type Subject = 'Project' | 'Task' | 'Agent' | 'Model';

const SHOWN_AT_FIRST = 8;

/** A bar chart that is a table too, the largest first. */
@customElement('bk-share-table')
export class ShareTable extends LitElement {
  @property() subject: Subject = 'Project';
  @property({ attribute: false }) shares: readonly Share[] = [];
  @property() measure: Measure = 'cost';
  @state() private showsAll = false;

  protected override render(): TemplateResult {
    const { subject, measure, showsAll } = this;
    const isRest = ({ name }: Share): number => Number(name === null);
    const sorted = [...this.shares].sort(
      (a, b) => isRest(a) - isRest(b) || sizeOf(b, measure) - sizeOf(a, measure),
    );
    const largest = Math.max(...sorted.map((share) => sizeOf(share, measure)));
    const toggle = () => {
      this.showsAll = !showsAll;
    };
    return html`<table aria-label="By ${subject.toLowerCase()}">
        <thead><tr><th scope="col">${subject}</th><th scope="col" class="figure">Tokens</th><th scope="col" class="figure">Cost</th></tr></thead>
        <tbody>${sorted.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((share) => this.renderRow(share, largest))}</tbody>
      </table>
      ${sorted.length > SHOWN_AT_FIRST ? html`<button class="quiet" @click=${toggle}>${showsAll ? 'Show fewer' : `Show all ${sorted.length}`}</button>` : nothing}`;
  }

  private renderRow(share: Share, largest: number): TemplateResult {
    const size = sizeOf(share, this.measure);
    const width = size > 0 ? `max(3px, ${(100 * size) / largest}%)` : '0';
    const look = (measure: Measure) => (measure === this.measure && share[measure] !== null ? 'main' : '');
    return html`<tr>
      <th scope="row">
        <div class=${this.subject === 'Task' ? 'clip' : 'name'} title=${share.title ?? share.name ?? ''}>${this.renderName(share)}</div>
        <div class="track"><i class=${this.subject === 'Agent' ? colourOf(share.name) : ''} .style=${`width: ${width}`}></i></div>
      </th>
      <td class="figure ${look('tokens')}">${countInWords(share.tokens)}</td>
      <td class="figure ${look('cost')}">${costInWords(share)}</td>
    </tr>`;
  }

  private renderName({ name, title }: Share): unknown {
    if (name === null) return html`<span class="note">Other</span>`;
    if (title !== undefined) return html`<a href=${taskHref(name)}>${name}</a> ${revealHidden(title)}`;
    const [, parent, folder] = (this.subject === 'Project' && /^(.*\/)(.+)$/.exec(revealHidden(name))) || [];
    return folder
      ? html`${folder} <span class="note place">in ${breakable(parent ?? '')}</span>`
      : revealHidden(name);
  }

  static override styles = [
    baseStyles,
    chartStyles,
    css`
      .place { display: block; font-size: var(--size-xs); }
      td { color: var(--secondary); }
      td.main { color: var(--text); font-weight: 600; }
      button.quiet { margin: 0 0 -8px -12px; font-size: var(--size-s); }
    `,
  ];
}

/** A path is shown whole, as any part of it may be what tells two folders apart. */
function breakable(path: string): TemplateResult[] {
  return path.split(/(?<=\/)/).map((part) => html`${part}<wbr>`);
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-share-table': ShareTable;
  }
}
