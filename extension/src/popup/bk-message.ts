import type { MessageOptions } from '@beckon/shared/outbox/compose';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-desk-draft';
import '@beckon/shared/ui/bk-quick-replies';
import '@beckon/shared/ui/bk-reply-field';
import type { ReplyField } from '@beckon/shared/ui/bk-reply-field';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import type { Item } from './items.ts';
import { model } from './model.ts';

/** A message to one agent's composer: a quick reply, or words of the person's own. */
@customElement('bk-message')
export class Message extends LitElement {
  @property({ attribute: false }) item!: Item;
  /** The text at the desk that the person chose to replace. */
  @state() private replacing: string | undefined;
  /** A shell command that waits to be confirmed. */
  @state() private command: { text: string; options: MessageOptions } | undefined;
  @query('bk-reply-field') private field?: ReplyField;

  override async focus(): Promise<void> {
    await this.field?.focus();
  }

  protected override render(): TemplateResult {
    const { pane, source } = this.item;
    const { drafts, replies, view } = source;
    const isSending = replies.isPending(pane.uid, 'message');
    const edit = ({ detail }: CustomEvent<string>): void => {
      this.command = undefined;
      drafts.writeMessage(pane, detail);
    };
    return html`
      ${pane.composer ? nothing : html`<p class="note warn">The agent is not ready for a message.</p>`}
      ${pane.draft && !isSending ? this.renderDeskDraft(pane.draft) : nothing}
      <bk-reply-field kind="prose" label="Message to ${labelOf(pane)}" placeholder="Message…"
        .value=${drafts.message(pane.uid)} ?disabled=${!pane.composer} ?locked=${replies.holdsDraftOf(pane.uid)}
        @bk-edit=${edit} @bk-send=${({ detail }: CustomEvent<string>) => this.send(detail)}></bk-reply-field>
      ${this.command ? this.renderCommand(this.command.text, this.command.options) : nothing}
      <bk-quick-replies .replies=${view.quickReplies} .subject=${pane.turn_id} ?hidden=${view.quickReplies.length === 0}
        ?disabled=${!pane.composer || isSending}
        @bk-quick-reply=${({ detail }: CustomEvent<string>) => this.send(detail)}></bk-quick-replies>
    `;
  }

  private renderDeskDraft(text: string): TemplateResult {
    const { pane, source } = this.item;
    const replace = ({ detail }: CustomEvent<string>): void => {
      const written = source.drafts.message(pane.uid);
      this.replacing = !written && this.replacing === detail ? undefined : detail;
      if (written) this.send(written);
      else void this.focus();
    };
    return html`<bk-desk-draft .text=${text} .origin=${source.replies.draftOrigin(pane)} sendable
      ?replacing=${this.replacing === text} @bk-replace-draft=${replace}
      @bk-send-draft=${({ detail }: CustomEvent<string>) => this.send(detail, { send_draft: true })}></bk-desk-draft>`;
  }

  private renderCommand(text: string, options: MessageOptions): TemplateResult {
    return html`<div class="row" role="alert">
      <p class="grow note warn">The agent runs a message that starts with “!” in a shell, without asking.</p>
      <button class="danger" @click=${() => this.send(text, { ...options, shell: true })}>Run it</button>
    </div>`;
  }

  private send(text: string, options: MessageOptions = {}): void {
    const needsWord = text.trimStart().startsWith('!') && !options.shell;
    this.command = needsWord ? { text, options } : undefined;
    if (needsWord) return;
    const { pane, source } = this.item;
    const sending = source.replies.message(pane, text, { ...options, replace_draft: this.replacing });
    this.replacing = undefined;
    void model.attempt('Not sent', sending);
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; }
      bk-quick-replies { --tap: 36px; }
      .danger { flex: none; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-message': Message;
  }
}
