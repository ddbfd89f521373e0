import { clockTime } from '@beckon/shared/ui/times';
import { html, nothing, type TemplateResult } from 'lit';
import { live } from '../data/index.ts';

/** Says how old a pane's output is, which may be older than the list of panes. `asOf` is undefined if it is current. */
export function renderAge(what: string, asOf: number | undefined): TemplateResult | typeof nothing {
  if (asOf === undefined) return nothing;
  return html`<p class="age row note warn ${live.isDown ? '' : 'catching-up'}">${what} as of ${clockTime(asOf)}</p>`;
}
