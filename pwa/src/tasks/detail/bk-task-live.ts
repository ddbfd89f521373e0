import type { Pane } from '@beckon/shared/protocol/pane';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import '../../components/bk-lines.ts';
import '../../components/conversation/bk-conversation.ts';
import { conversationNews, follow, live, relay } from '../../data/index.ts';
import { PaneConversation } from '../../data/pane-conversation.ts';
import { paneHref } from '../../router.ts';
import { viewStyles } from '../../view-styles.ts';
import { withoutGaps } from './gaps.ts';

/** A task's agent at work: its screen or, with `full`, its conversation. Its question is in the chat bar. */
@customElement('bk-task-live')
export class TaskLive extends LitElement {
  /** Set once. */
  @property() uid = '';
  @property({ type: Boolean, reflect: true }) full = false;
  @state() private screen: readonly string[] = [];
  private conversation: PaneConversation | undefined;
  private stops: (() => void)[] = [];

  constructor() {
    super();
    follow(this, live);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { uid } = this;
    const show = ({ screen }: { screen: readonly string[] }) => {
      this.screen = screen;
    };
    this.stops = [live.watch(uid, show)];
    if (!this.full) return;
    const conversation = new PaneConversation(uid, (query) => relay.conversation(uid, query));
    const sync = () => {
      conversation.offline = live.link !== 'live';
      if (!document.hidden) void conversation.sync();
    };
    this.conversation = conversation;
    this.stops.push(
      conversationNews.subscribe(sync),
      conversation.subscribe(() => this.requestUpdate()),
    );
    sync();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const stop of this.stops) stop();
  }

  protected override render(): TemplateResult | typeof nothing {
    const pane = live.panes.get(this.uid);
    if (!pane) return nothing;
    // An idle agent's last words are in the output just above.
    const news = pane.status === 'idle' ? '' : pane.summary;
    return html`
      ${this.renderOutput(pane)}
      <p class="row below"><span class="note grow clip">${news}</span><a class="button quiet" href=${paneHref(pane.uid)}>Open the pane</a></p>
    `;
  }

  private renderOutput(pane: Pane): TemplateResult {
    const { conversation } = this;
    if (conversation?.state === 'found') {
      const screenHref = paneHref(pane.uid, { tab: 'screen' });
      return html`<bk-conversation .conversation=${conversation} .pane=${pane} .screenHref=${screenHref}></bk-conversation>`;
    }
    const screen = withoutGaps(this.screen);
    const lines = screen.length > 0 ? screen : withoutGaps(pane.lines);
    return html`<div class="screen" role="region" aria-label="Screen" tabindex="0"><bk-lines .lines=${lines}></bk-lines></div>`;
  }

  static override styles = [
    viewStyles,
    css`
      /* Its height is fixed, so that output moves nothing around it. Reversed, it stays at its end. */
      .screen {
        display: flex;
        flex: none;
        flex-direction: column-reverse;
        height: 200px;
        overflow-y: auto;
        border: 1px solid var(--border);
        border-radius: var(--radius);
      }
      bk-lines { flex: 1 0 auto; --border: transparent; }
      .below { flex: none; padding-left: 4px; }
      .button { font-size: var(--size-s); }
      :host([full]) .screen { margin: 12px 12px 0; }
      :host([full]) :is(.screen, bk-conversation) { flex: 1 1 0; min-height: 80px; }
      :host([full]) .below { padding-left: 16px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-task-live': TaskLive;
  }
}
