import type { ChatStatus } from '@beckon/shared/protocol/chats';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { featureNews } from '../data/index.ts';
import './bk-chat-service.ts';
import { chats } from './data.ts';

/** Telegram and Slack, as the relay has them now. */
@customElement('bk-chat-settings')
export class ChatSettings extends LitElement {
  @state() private statuses: readonly ChatStatus[] | undefined;
  @state() private hasFailed = false;
  private loads = 0;
  private stopFollowing: (() => void) | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    this.stopFollowing = featureNews.chats.subscribe(() => this.load());
    void this.load();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.stopFollowing?.();
  }

  protected override render(): TemplateResult {
    if (!this.statuses)
      return html`<p class="note">${this.hasFailed ? 'These settings need a link to the relay.' : 'Loading…'}</p>`;
    return html`${this.statuses.map(
      (status) => html`<bk-chat-service .status=${status} @bk-chat-changed=${this.load}></bk-chat-service>`,
    )}`;
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    const statuses = await chats.list().catch(() => undefined);
    // Answers may overtake each other.
    if (load !== this.loads) return;
    this.statuses = statuses ?? this.statuses;
    this.hasFailed = !statuses;
  }

  static override styles = [
    baseStyles,
    css`
      p { padding: 12px 14px; }
      bk-chat-service + bk-chat-service { border-top: 1px solid var(--border); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-chat-settings': ChatSettings;
  }
}
