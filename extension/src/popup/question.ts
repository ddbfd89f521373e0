import type { RuleAct } from '@beckon/shared/client/automation';
import { type OutboxEntry, onlyScrolled } from '@beckon/shared/outbox/entry';
import type { Pane } from '@beckon/shared/protocol/pane';
import '@beckon/shared/ui/bk-question-card';
import '@beckon/shared/ui/bk-rule-offer';
import type { Fate } from '@beckon/shared/ui/fate';
import { html, nothing, type TemplateResult } from 'lit';
import { paneLink } from '../common/app-links.ts';
import { isDown, type RelayView, readOnlyReason, takesMessages } from '../common/relay-view.ts';
import { ask } from '../common/requests.ts';
import type { Item } from './items.ts';
import { model, type Source } from './model.ts';

const NEVER_QUEUED = 'A secret is never queued. You can send it when the link is back.';

/** The shared card, joined to the popup's data. */
export function questionCard({ source, pane }: Item, answered: () => void): TemplateResult {
  const { view, drafts, replies } = source;
  const sent = replies.latestAnswer(pane);
  const typedFromHere = sent?.reply?.action === 'answer' && sent.id === pane.answered?.reply_id;
  const answer = ({ detail }: HTMLElementEventMap['bk-answer']): void => {
    answered();
    void model.attempt('Not sent', replies.answer(detail.pane, detail.answer));
  };
  return html`<bk-question-card
    .pane=${pane}
    .draft=${drafts.answer(pane)}
    .draftOrigin=${replies.draftOrigin(pane)}
    .fate=${sent && !onlyScrolled(sent) ? fateOf(sent, view) : undefined}
    .queuedWords=${sent?.words}
    ?withdrawable=${!sent?.tried}
    .lastAnswer=${typedFromHere ? sent.reply.request : undefined}
    .blocked=${readOnlyReason(view) ?? (pane.secret && isDown(view) ? NEVER_QUEUED : undefined)}
    .href=${paneLink(view, pane.uid)}
    .logHref=${paneLink(view, pane.uid, { behind: pane.prompt_id ?? '' })}
    .keysHref=${takesMessages(view) ? paneLink(view, pane.uid, { tab: 'screen', keys: '1' }) : undefined}
    @bk-withdraw=${() => sent && withdraw(source, sent.id)}
    @bk-reveal=${({ detail }: HTMLElementEventMap['bk-reveal']) => reveal(source, detail)}
    @bk-answer=${answer}
    @bk-draft=${({ detail }: HTMLElementEventMap['bk-draft']) => drafts.writeAnswer(detail.pane, detail.draft)}
  >${ruleOffer(view, pane)}</bk-question-card>`;
}

function ruleOffer(view: RelayView, pane: Pane): TemplateResult | typeof nothing {
  if (!pane.automation || pane.automation.state === 'no_rule') return nothing;
  const act = async (ruleAct: RuleAct): Promise<void> => {
    await model.attempt(
      ruleAct.act === 'take' ? 'Not sent' : 'Not stopped',
      ask('actOnRule', view.id, ruleAct),
    );
  };
  return html`<bk-rule-offer slot="rule" .pane=${pane} .act=${readOnlyReason(view) ? undefined : act}></bk-rule-offer>`;
}

/** A reply's fate, with what a queued one is waiting for. */
export function fateOf({ fate, tried }: OutboxEntry, { link }: RelayView): Fate {
  if (fate.state !== 'queued') return fate;
  const when = link === 'login' ? 'once you have signed in again' : 'when the link is back';
  const doubt = tried ? 'It may have arrived, and is never typed twice. ' : '';
  return { ...fate, reason: doubt + (fate.reason ?? `It goes ${when}, also with the popup closed.`) };
}

export async function withdraw({ replies }: Source, id: string): Promise<void> {
  if (await replies.withdraw(id)) return;
  model.say({ label: 'Too late', detail: 'It is on its way already.', tone: 'warn' });
}

export function reveal({ replies }: Source, pane: Pane): void {
  if (replies.isPending(pane.uid, 'keys')) return;
  void model.attempt('Not sent', replies.keys(pane, { screen_id: pane.screen_id, keys: pane.reveal?.keys }));
}
