import type { Pane } from '@beckon/shared/protocol/pane';
import '@beckon/shared/ui/bk-question-card';
import { html, type TemplateResult } from 'lit';
import { access, drafts, replies } from '../data/index.ts';
import { paneHref } from '../router.ts';

/** The shared card, joined to this app's data. Its host must follow `access`, `drafts` and `replies`. */
export function questionCard(pane: Pane, { bare = false } = {}): TemplateResult {
  const sent = replies.latestAnswer(pane);
  const typedFromHere = sent?.reply?.action === 'answer' && sent.id === pane.answered?.reply_id;
  return html`<bk-question-card
    .pane=${pane}
    .draft=${drafts.answer(pane)}
    .fate=${sent?.fate}
    .lastAnswer=${typedFromHere ? sent.reply.request : undefined}
    .blocked=${access.readOnly}
    .href=${bare ? undefined : paneHref(pane.uid)}
    .logHref=${paneHref(pane.uid, { behind: pane.prompt_id })}
    .keysHref=${access.noFreeInput ? undefined : paneHref(pane.uid, { tab: 'screen', keys: 1 })}
    ?bare=${bare}
    @bk-answer=${({ detail }: HTMLElementEventMap['bk-answer']) => replies.answer(detail.pane, detail.answer)}
    @bk-draft=${({ detail }: HTMLElementEventMap['bk-draft']) => drafts.writeAnswer(detail.pane, detail.draft)}
  ></bk-question-card>`;
}
