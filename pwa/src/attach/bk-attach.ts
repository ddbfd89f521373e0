import { messageOf } from '@beckon/shared/client/errors';
import type { Attachment, AttachSubject } from '@beckon/shared/protocol/attach';
import { icon } from '@beckon/shared/ui/icons';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { BASE } from '../data/base.ts';
import { access, follow, live } from '../data/index.ts';
import { router } from '../router.ts';
import { viewStyles } from '../view-styles.ts';
import { linkFrame } from './frame-link.ts';
import { takeIntent } from './intent.ts';

/** Longer than the relay waits for a far tmux server and for ttyd. */
const OPEN_WITHIN_MS = 40_000;
/** A page that has loaded and says nothing is not ttyd's: a proxy's login, or a refusal. */
const SPEAK_WITHIN_MS = 15_000;

/** A real terminal: ttyd's own page, in a frame that is kept from the app's storage. */
@customElement('bk-attach')
export class AttachView extends LitElement {
  /** Set once. */
  @property({ attribute: false }) params = new URLSearchParams();
  @state() private stage: 'closed' | 'opening' | 'open' = 'closed';
  @state() private page: string | undefined;
  @state() private reason = '';
  @query('iframe') private frame?: HTMLIFrameElement;
  private attempt: AbortController | undefined;

  constructor() {
    super();
    follow(this, access, live);
  }

  private get subject(): AttachSubject {
    const kind = ['pane', 'task', 'workspace'].find((name) => this.params.has(name));
    return kind ? { [kind]: this.params.get(kind) } : {};
  }

  private get name(): string {
    const { pane = '', task, workspace } = this.subject;
    const known = live.find(pane);
    return known ? labelOf(known) : (workspace ?? (task ? `Task ${task}` : 'A pane'));
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (takeIntent(this.subject)) void this.open();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.attempt?.abort();
  }

  protected override render(): TemplateResult {
    if (this.stage === 'closed') return this.renderClosed();
    const words =
      this.stage === 'open' ? 'Keys go straight to tmux. Closing leaves everything running.' : 'Opening…';
    return html`<div class="row bar">
        <strong class="clip">${this.name}</strong>
        <span class="note grow clip" role="status">${words}</span>
        <button @click=${() => router.back()}>${icon('close')} Close</button>
      </div>
      ${this.page ? html`<iframe title="Terminal" sandbox="allow-scripts" src=${this.page}></iframe>` : nothing}`;
  }

  private renderClosed(): TemplateResult {
    const refusal = access.noFreeInput;
    return html`<div class="empty">
      ${icon('panes')}<h2>${this.name}</h2>
      <p role="status">${refusal ?? (this.reason || 'A real terminal, as with tmux attach.')}</p>
      <div class="actions">
        ${refusal ? nothing : html`<button class="primary" @click=${this.open}>${this.reason ? 'Attach again' : 'Attach'}</button>`}
        <button @click=${() => router.back()}>Back</button>
      </div>
    </div>`;
  }

  private async open(): Promise<void> {
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    this.stage = 'opening';
    try {
      const { page, socket } = await access.client.call<Attachment>(
        'POST',
        'attach',
        this.subject,
        OPEN_WITHIN_MS,
      );
      this.page = new URL(page, BASE).href;
      await this.updateComplete;
      if (this.frame && !signal.aborted) this.link(this.frame, new URL(socket, BASE), signal);
    } catch (error) {
      this.end(messageOf(error));
    }
  }

  private link(frame: HTMLIFrameElement, address: URL, signal: AbortSignal): void {
    const opened = () => {
      this.stage = 'open';
      frame.focus();
    };
    const giveUp = () => {
      if (this.stage === 'opening' && !signal.aborted)
        this.end('The terminal did not load. A proxy must allow its frame and its WebSocket.');
    };
    frame.addEventListener('load', () => setTimeout(giveUp, SPEAK_WITHIN_MS));
    linkFrame(frame, address, { opened, closed: (reason) => this.end(reason) }, signal);
  }

  private end(reason: string): void {
    this.attempt?.abort();
    this.stage = 'closed';
    this.page = undefined;
    this.reason = reason;
  }

  static override styles = [
    viewStyles,
    css`
      .bar { flex: none; gap: 12px; padding: 6px 12px 6px 20px; border-bottom: 1px solid var(--border); font-size: var(--size-s); }
      .bar button { flex: none; gap: 6px; padding: 0 12px; }
      iframe { flex: 1; width: 100%; min-height: 0; border: 0; background: #0e1117; }
      iframe:focus-visible { outline: none; }
      .empty { margin: auto; overflow-wrap: anywhere; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-attach': AttachView;
  }
}
