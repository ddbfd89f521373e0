import type { Pane } from '@beckon/shared/protocol/pane';
import '@beckon/shared/ui/bk-question-card';
import { onlyScrolled } from '@beckon/shared/outbox/entry';
import { html, nothing, type TemplateResult } from 'lit';
import { access, drafts, live, replies } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { toasts } from '../toasts.ts';
import { deskButtons } from './desk-buttons.ts';
import { cardRule, explain } from './on-demand.ts';
import { fateOf } from './queued-fate.ts';

const NEVER_QUEUED = 'A secret is never queued. You can send it when the link is back.';

/** The shared card, joined to this app's data. Its host must follow `abilities`, `access`, `drafts`, `live` and `replies`. */
export function questionCard(pane: Pane, { bare = false } = {}): TemplateResult {
  const sent = replies.latestAnswer(pane);
  const typedFromHere = sent?.reply?.action === 'answer' && sent.id === pane.answered?.reply_id;
  return html`<bk-question-card
    .pane=${pane}
    .draft=${drafts.answer(pane)}
    .draftOrigin=${replies.draftOrigin(pane)}
    .fate=${sent && !onlyScrolled(sent) ? fateOf(sent) : undefined}
    .queuedWords=${sent?.words}
    .outboxHref=${'#/outbox'}
    ?withdrawable=${!sent?.tried}
    .lastAnswer=${typedFromHere ? sent.reply.request : undefined}
    .blocked=${access.readOnly ?? (pane.secret && live.isDown ? NEVER_QUEUED : undefined)}
    .href=${bare ? undefined : paneHref(pane.uid)}
    .logHref=${paneHref(pane.uid, { behind: pane.prompt_id })}
    .keysHref=${access.noFreeInput ? undefined : paneHref(pane.uid, { tab: 'screen', keys: 1 })}
    ?bare=${bare}
    ?explainable=${!bare}
    @bk-withdraw=${() => sent && withdraw(sent.id)}
    @bk-explain=${() => explain(pane)}
    @bk-reveal=${({ detail }: HTMLElementEventMap['bk-reveal']) => reveal(detail)}
    @bk-answer=${({ detail }: HTMLElementEventMap['bk-answer']) => replies.answer(detail.pane, detail.answer)}
    @bk-draft=${({ detail }: HTMLElementEventMap['bk-draft']) => drafts.writeAnswer(detail.pane, detail.draft)}
  >${cardRule(pane)}${bare ? nothing : deskButtons(pane)}</bk-question-card>`;
}

/** For a pane that shows no card. Its host must follow `access`. */
export function revealButton(pane: Pane, disabled = false): TemplateResult | typeof nothing {
  if (!pane.reveal || access.noFreeInput) return nothing;
  return html`<button class="primary" ?disabled=${disabled} @click=${() => reveal(pane)}>${pane.reveal.label}</button>`;
}

export async function withdraw(id: string): Promise<void> {
  if (!(await replies.withdraw(id)))
    toasts.show({ label: 'Too late', detail: 'It is on its way already.', tone: 'warn' });
}

function reveal(pane: Pane): void {
  if (replies.isPending(pane.uid, 'keys')) return;
  void replies.keys(pane, { screen_id: pane.screen_id, keys: pane.reveal?.keys });
}
