import type { Pane } from '@beckon/shared/protocol/pane';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-reply-field';
import type { ReplyField } from '@beckon/shared/ui/bk-reply-field';
import { icon } from '@beckon/shared/ui/icons';
import { labelOf, titleOf } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';
import { access, drafts, follow, replies } from '../data/index.ts';
import { confirmed } from './bk-dialog.ts';

/** A message to one agent's composer. The text stays in the field until it has been typed there. */
@customElement('bk-message-bar')
export class MessageBar extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @query('bk-reply-field') private field?: ReplyField;

  constructor() {
    super();
    follow(this, access, drafts, replies);
  }

  override async focus(): Promise<void> {
    await this.updateComplete;
    await this.field?.focus();
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    const pending = replies.isPending(pane.uid, 'message');
    const obstacle = access.noFreeInput ?? obstacleIn(pane);
    const hint =
      obstacle ?? (pane.draft ? `Text typed at the desk is in the way: “${pane.draft}”` : undefined);
    return html`
      <div class="row note">
        ${icon('reply')}
        <p class="grow clip">To <strong>${labelOf(pane)}</strong> ${titleOf(pane) && `· ${titleOf(pane)}`}</p>
        <span role="status">${pending ? 'Sending' : ''}</span>
        <slot></slot>
      </div>
      ${hint && !pending ? html`<p class="note warn">${hint}</p>` : nothing}
      <bk-reply-field kind="prose" label="Message to ${labelOf(pane)}" placeholder="Message…"
        .value=${drafts.message(pane.uid)} ?disabled=${obstacle !== undefined} ?locked=${pending}
        @bk-edit=${(event: CustomEvent<string>) => drafts.writeMessage(pane, event.detail)}
        @bk-send=${(event: CustomEvent<string>) => send(pane, event.detail)}
      ></bk-reply-field>
    `;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
      .row { gap: 6px; }
      strong { color: var(--text); }
      .warn { max-height: 4.4em; overflow: hidden; }
    `,
  ];
}

function obstacleIn(pane: Pane): string | undefined {
  if (pane.status === 'waiting_input' && !pane.composer) return 'A question is open. Answer it first.';
  return pane.composer ? undefined : 'The agent is not ready for a message.';
}

async function send(pane: Pane, text: string): Promise<void> {
  const shell = text.trimStart().startsWith('!');
  const warning = {
    title: `Run this in a shell on ${labelOf(pane)}?`,
    body: 'The agent runs a message that starts with “!” as a command, without asking.',
    code: text,
    action: 'Run it',
  };
  if (!shell || (await confirmed(warning))) await replies.message(pane, text, { shell });
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-message-bar': MessageBar;
  }
}
