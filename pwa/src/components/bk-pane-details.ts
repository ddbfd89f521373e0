import type { ConversationFacts } from '@beckon/shared/protocol/conversation';
import type { Pane } from '@beckon/shared/protocol/pane';
import { workspaceOf } from '@beckon/shared/protocol/workspace-source';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-age';
import { icon } from '@beckon/shared/ui/icons';
import {
  hasEnded,
  isAgentAtHand,
  isInTmux,
  labelOf,
  STATE_WORDS,
  stateOf,
  titleOf,
} from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { closeAgent } from '../agents/actions.ts';
import { canAttach, waysIntoPane } from '../attach/button.ts';
import './bk-copy-line.ts';
import { access, follow, relay } from '../data/index.ts';
import { hrefOf } from '../router.ts';
import { attempt } from '../toasts.ts';
import { ask } from './bk-dialog.ts';
import './bk-pane-memory.ts';
import './bk-snooze.ts';
import { describeFacts } from './conversation/facts.ts';
import { deskButtons } from './desk-buttons.ts';
import { explain } from './on-demand.ts';

/** All that is known of a pane, and what can be done with it short of typing. */
@customElement('bk-pane-details')
export class PaneDetails extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @property({ attribute: false }) facts: ConversationFacts = {};

  constructor() {
    super();
    follow(this, access);
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const { attach } = pane;
    const isOpen = !hasEnded(pane);
    const wrong = html`<button class="quiet wrong" @click=${() => explain(pane)}>Wrong?</button>`;
    const facts = {
      Title: titleOf(pane),
      Folder: pane.cwd,
      Branch: pane.branch,
      Model: this.facts.model ?? pane.model,
      Permissions: pane.permission_mode,
      ...describeFacts(pane, this.facts),
      Memory:
        ((isOpen && pane.source !== 'gateway') || pane.memory_alert) &&
        html`<bk-pane-memory .pane=${pane}></bk-pane-memory>`,
      tmux: isInTmux(pane) && `${pane.session}:${pane.window_index} ${pane.window} (${pane.pane_id})`,
      Id: !isInTmux(pane) && pane.pane_id,
      'Watched for': isOpen && html`<bk-age since=${pane.started_at} fresh="under a minute"></bk-age>`,
      'Read as': isOpen && html`${STATE_WORDS[stateOf(pane)]} ${wrong}`,
      // Any other device finds it under the button.
      Attach: access.readOnly && attach && html`<bk-copy-line .text=${attach}></bk-copy-line>`,
    };
    return html`
      <dl>${Object.entries(facts).map(([name, fact]) => (fact ? html`<dt>${name}</dt><dd>${fact}</dd>` : nothing))}</dl>
      <div class="actions">
        ${canAttach(pane) ? waysIntoPane(pane) : nothing}
        ${access.readOnly ? nothing : this.renderChanges(pane)}
        <a class="button" href=${hrefOf('audit', { pane: pane.uid })}>${icon('audit')} Audit</a>
      </div>
      ${access.noFreeInput || !isWhereAgentsStart(pane) ? nothing : this.renderAgentActions(pane)}
      ${canAttach(pane) ? nothing : deskButtons(pane)}
      ${access.readOnly || pane.muted || !isOpen ? nothing : html`<bk-snooze .pane=${pane}></bk-snooze>`}
    `;
  }

  private renderAgentActions(pane: Pane): TemplateResult {
    const place = { cwd: pane.cwd, workspace: workspaceOf(pane.source) };
    const newAgent = hrefOf('sessions', { ...place, agent: pane.agent ?? undefined });
    const close = html`<button class="danger" @click=${() => closeAgent(pane)}>${icon('close')} Close</button>`;
    return html`<div class="actions agents">
      <a class="button" href=${newAgent}>${icon('panes')} New agent here</a>
      ${isAgentAtHand(pane) && isInTmux(pane) ? close : nothing}
    </div>`;
  }

  private renderChanges(pane: Pane): TemplateResult {
    const mute = () => attempt('Not changed', relay.updatePane(pane.uid, { muted: !pane.muted }));
    return html`
      <button @click=${() => rename(pane)}>${icon('edit')} Rename</button>
      <button @click=${mute}>${icon(pane.muted ? 'bell' : 'muted')} ${pane.muted ? 'Unmute' : 'Mute'}</button>
    `;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; gap: 12px; font-size: var(--size-s); }
      dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 4px 16px; overflow-wrap: anywhere; }
      dt { color: var(--secondary); }
      code { font-size: var(--size-xs); }
      dt:has(+ dd > bk-copy-line) { align-self: center; }
      bk-copy-line { max-width: 520px; }
      button, .button { flex: 1 1 auto; gap: 6px; max-width: 140px; padding: 0 6px; }
      .agents > * { max-width: 214px; }
      bk-desk-buttons { margin: -6px 0 -6px -10px; }
      button.quiet.wrong { margin-block: -13px; color: var(--link); font-weight: 400; }
    `,
  ];
}

async function rename(pane: Pane): Promise<void> {
  const name = await ask({
    title: `Rename ${labelOf(pane)}`,
    body: 'Only Beckon shows this name. Leave it empty to go back to the usual one.',
    field: { label: 'Name', value: pane.name ?? '', maxLength: 100 },
    action: 'Save',
  });
  if (name !== undefined)
    await attempt('Not renamed', relay.updatePane(pane.uid, { name: name.trim() || null }));
}

function isWhereAgentsStart({ source, remote }: Pane): boolean {
  return remote ? workspaceOf(source) !== undefined : source !== 'gateway';
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pane-details': PaneDetails;
  }
}
