import { icon } from '@beckon/shared/ui/icons';
import { html, nothing, type TemplateResult } from 'lit';
import type { LogHead } from '../data/cache/db.ts';

export function countLines(count: number, kind = ''): string {
  return `${count.toLocaleString()} ${kind}${count === 1 ? 'line' : 'lines'}`;
}

/** What came before the log's first line. */
export function renderStart({ first, missed, renewed }: LogHead): TemplateResult {
  const expired = `${countLines(missed)} came and expired on the relay while this device was away.`;
  return html`
    ${renewed ? renderMark('The relay has begun a new log for this pane. The one before it is gone.') : nothing}
    ${first > 0 ? html`<p class="note edge">Earlier lines are no longer kept.</p>` : nothing}
    ${missed > 0 ? renderMark(expired) : nothing}
  `;
}

/** What is missing right before a line. `skipped` lines are on the relay, but not on this device. */
export function renderGaps(head: LogHead, line: number, skipped: number): TemplateResult | typeof nothing {
  const gap = head.gaps.find(({ before }) => before === line);
  if (!gap && skipped === 0) return nothing;
  const absent = `Not on this device: ${countLines(skipped)}, never fetched or removed to make room.`;
  return html`
    ${skipped > 0 ? renderMark(`${absent} The rest loads when the relay can be reached.`) : nothing}
    ${gap ? renderMark(`Output is missing here. ${gap.reason}`) : nothing}
  `;
}

function renderMark(words: string): TemplateResult {
  return html`<p class="gap row note warn">${icon('alert')}<span>${words}</span></p>`;
}
