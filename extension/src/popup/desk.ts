import type { DeskTarget } from '@beckon/shared/protocol/desk';
import '@beckon/shared/ui/bk-desk-buttons';
import { showWays } from '@beckon/shared/ui/bk-desk-ways';
import { html, nothing, type TemplateResult } from 'lit';
import { readOnlyReason } from '../common/relay-view.ts';
import { ask } from '../common/requests.ts';
import type { Item } from './items.ts';
import { model } from './model.ts';

export function deskButtons(item: Item): TemplateResult | typeof nothing {
  if (readOnlyReason(item.source.view)) return nothing;
  const open = ({ detail, target }: CustomEvent<DeskTarget>) =>
    model.attempt('Not opened', openDesk(item, detail, (target as Node).getRootNode() as ShadowRoot));
  return html`<bk-desk-buttons compact .pane=${item.pane} @bk-open-desk=${open}></bk-desk-buttons>`;
}

/** The dialog goes inside the popup's element, which opens the links that are pressed in it. */
async function openDesk({ source, pane }: Item, target: DeskTarget, popup: ShadowRoot): Promise<void> {
  const outcome = await ask('openAtDesk', source.view.id, pane.uid, target);
  if (outcome.opened) model.say({ label: 'At the desk', detail: outcome.message, tone: 'good' });
  else showWays(target, outcome, popup);
}
