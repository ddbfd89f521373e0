import type { Pane } from '@beckon/shared/protocol/pane';
import { html, nothing, type TemplateResult } from 'lit';
import { attempt } from '../toasts.ts';

// Parts that most visits never need, and that the first load has no room for.

const NOT_LOADED = 'A part of the app could not be loaded';
let isLimitAskedFor = false;
let isRuleAskedFor = false;
let areLinesAskedFor = false;
let areQuickRepliesAskedFor = false;

/** Opens "Wrong?". */
export function explain(pane: Pane): Promise<boolean> {
  return attempt(
    NOT_LOADED,
    import('./bk-explain.ts').then(({ openExplanation }) => openExplanation(pane)),
  );
}

export function dismiss(pane: Pane): Promise<boolean> {
  return attempt(
    NOT_LOADED,
    import('./dismiss-pane.ts').then(({ dismissPane }) => dismissPane(pane)),
  );
}

export function usageLimit(pane: Pane): TemplateResult | typeof nothing {
  if (!pane.usage_limit && !pane.continuation) return nothing;
  if (!isLimitAskedFor) void attempt(NOT_LOADED, import('./bk-usage-limit.ts'));
  isLimitAskedFor = true;
  return html`<bk-usage-limit .pane=${pane}></bk-usage-limit>`;
}

export function lastLines({ lines }: Pane): TemplateResult {
  if (!areLinesAskedFor) void attempt(NOT_LOADED, import('./bk-lines.ts'));
  areLinesAskedFor = true;
  return html`<bk-lines .lines=${lines}></bk-lines>`;
}

export function cardRule(pane: Pane): TemplateResult | typeof nothing {
  if (!pane.automation) return nothing;
  if (!isRuleAskedFor) void attempt(NOT_LOADED, import('./automation/bk-card-rule.ts'));
  isRuleAskedFor = true;
  return html`<bk-card-rule slot="rule" .pane=${pane}></bk-card-rule>`;
}

export function quickRepliesFor(pane: Pane): TemplateResult {
  if (!areQuickRepliesAskedFor) void attempt(NOT_LOADED, import('./bk-pane-quick-replies.ts'));
  areQuickRepliesAskedFor = true;
  return html`<bk-pane-quick-replies .pane=${pane}></bk-pane-quick-replies>`;
}

export function attachPictures(pane: Pane, files: readonly File[]): Promise<boolean> {
  return attempt(
    'Not attached',
    import('../pictures.ts').then(({ attach }) => attach(pane, files)),
  );
}
