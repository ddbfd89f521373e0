import { openAtDesk } from '@beckon/shared/client/desk';
import type { DeskTarget } from '@beckon/shared/protocol/desk';
import type { Pane } from '@beckon/shared/protocol/pane';
import '@beckon/shared/ui/bk-desk-buttons';
import { html, nothing, type TemplateResult } from 'lit';
import { access } from '../data/index.ts';
import { attempt, toasts } from '../toasts.ts';

/** "Open terminal" and "Open editor". Its host must follow `access`. */
export function deskButtons(pane: Pane, { compact = false } = {}): TemplateResult | typeof nothing {
  if (access.readOnly) return nothing;
  return html`<bk-desk-buttons .pane=${pane} ?compact=${compact}
    @bk-open-desk=${({ detail }: CustomEvent<DeskTarget>) => openDesk(pane, detail)}></bk-desk-buttons>`;
}

export function openDesk(pane: Pane, target: DeskTarget): Promise<boolean> {
  return attempt('Not opened', open(pane, target));
}

async function open({ uid }: Pane, target: DeskTarget): Promise<void> {
  const outcome = await openAtDesk(access.client, uid, target);
  if (outcome.opened) toasts.show({ label: 'At the desk', detail: outcome.message, tone: 'good' });
  else (await import('@beckon/shared/ui/bk-desk-ways')).showWays(target, outcome);
}
