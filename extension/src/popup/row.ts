import { icon } from '@beckon/shared/ui/icons';
import { paneHeading } from '@beckon/shared/ui/pane-heading';
import {
  absenceOf,
  hasEnded,
  isAgentAtHand,
  joinDistinct,
  labelOf,
  STATE_WORDS,
  stateOf,
} from '@beckon/shared/ui/pane-words';
import { html, nothing, type TemplateResult } from 'lit';
import { paneLink } from '../common/app-links.ts';
import { isDown, nameOfRelay, readOnlyReason, takesMessages } from '../common/relay-view.ts';
import { ask } from '../common/requests.ts';
import './bk-last-lines.ts';
import './bk-message.ts';
import { deskButtons } from './desk.ts';
import type { Item } from './items.ts';
import { model } from './model.ts';
import { questionCard, reveal } from './question.ts';

/** One item of the list. `answered` is called when the person answers its question. */
export function itemContent(item: Item, answered: () => void): TemplateResult {
  const { kind, pane, source } = item;
  // An agent's card or summary says what its last lines would.
  const linesSayMore =
    kind === 'possibly' || (kind === 'error' && hasEnded(pane)) || (pane.agent === null && !pane.context);
  const isOneOfSeveral = (model.sources?.length ?? 0) > 1;
  return html`
    ${kind === 'question' ? questionCard(item, answered) : renderRow(item)}
    <bk-last-lines .pane=${pane} .relayId=${source.view.id} ?open=${linesSayMore}>
      ${isOneOfSeveral ? html`<span class="note clip">${nameOfRelay(source.view.base)}${isDown(source.view) ? ', offline' : ''}</span>` : nothing}
      ${canBeSeen(item) ? renderSeen(item) : nothing}
      ${deskButtons(item)}
    </bk-last-lines>
  `;
}

export function canBeSeen({ pane, source }: Item): boolean {
  return ['done', 'error'].includes(stateOf(pane)) && readOnlyReason(source.view) === undefined;
}

export function canBeWrittenTo({ kind, pane, source }: Item): boolean {
  const isThere = isAgentAtHand(pane) && pane.status !== 'detached';
  return kind !== 'question' && kind !== 'possibly' && isThere && takesMessages(source.view);
}

export function markSeen({ pane, source }: Item): void {
  void model.attempt('Not marked as seen', ask('markSeen', source.view.id, pane.uid));
}

function renderRow(item: Item): TemplateResult {
  const { kind, pane, source } = item;
  const state = stateOf(pane);
  const said = joinDistinct([pane.summary.trim()], [pane.command, STATE_WORDS[state]]);
  const summary = pane.status === 'detached' ? absenceOf(pane) : said;
  const href = paneLink(
    source.view,
    pane.uid,
    kind === 'possibly' ? { tab: 'screen', keys: '1' } : undefined,
  );
  const canReveal = pane.reveal && takesMessages(source.view);
  return html`<div class="stack about">
    ${paneHeading(pane, href)}
    ${summary && kind !== 'possibly' ? html`<p class="summary">${summary}</p>` : nothing}
    ${canReveal ? html`<button class="primary" @click=${() => reveal(source, pane)}>${pane.reveal?.label}</button>` : nothing}
    ${canBeWrittenTo(item) ? html`<bk-message .item=${item}></bk-message>` : nothing}
  </div>`;
}

function renderSeen(item: Item): TemplateResult {
  return html`<button class="quiet small" aria-label="Mark as seen: ${labelOf(item.pane)}" @click=${() => markSeen(item)}>
    ${icon('check')} Mark as seen
  </button>`;
}
