import { isLoopback } from '@beckon/shared/client/addresses';
import { isOpen } from '@beckon/shared/outbox/entry';
import { OutboxStore } from '@beckon/shared/outbox/store';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { emit } from '@beckon/shared/ui/emit';
import { Drafts } from '@beckon/shared/ui/state/drafts';
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { appLink, signInLink } from '../common/app-links.ts';
import { permissionFor } from '../common/host-permission.ts';
import { LINK_WORDS, nameOfRelay, type RelayView, readOnlyReason } from '../common/relay-view.ts';
import { ask } from '../common/requests.ts';
import { outboxOf } from '../common/storage.ts';

/** One paired relay: how it stands, and the way to remove it. */
@customElement('bk-relay-row')
export class RelayRow extends LitElement {
  @property({ attribute: false }) relay!: RelayView;
  @state() private isAllowed = true;
  @state() private appNotifies = false;
  /** Set while a removal waits to be confirmed: how many replies and drafts would go with it. */
  @state() private unsent: number | undefined;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('relay') && changed.get('relay')?.link !== this.relay.link) void this.look();
  }

  protected override render(): TemplateResult {
    const { relay } = this;
    const name = nameOfRelay(relay.base);
    const tone = relay.link === 'live' ? 'good' : relay.link === 'connecting' ? '' : 'warn';
    return html`<div class="row">
      <div class="grow">
        <p class="clip"><a href=${appLink(relay)} target="_blank">${name}</a></p>
        <p class="note"><span class=${tone}>${LINK_WORDS[relay.link]}.</span> ${this.notes.join(' ')}</p>
      </div>
      ${this.isAllowed ? nothing : html`<button class="primary" @click=${this.allow}>Allow access</button>`}
      ${relay.link === 'login' ? html`<a class="button" href=${signInLink(relay)} target="_blank">Sign in</a>` : nothing}
      <button aria-label="Remove ${name}" @click=${this.askToRemove}>Remove</button>
    </div>
    ${this.unsent ? this.renderQuestion(this.unsent) : nothing}`;
  }

  private get notes(): string[] {
    const { relay } = this;
    const notes = [
      !this.isAllowed && 'The browser keeps the extension from this host.',
      relay.refusal,
      relay.link === 'revoked' && 'Paste a new link to pair again.',
      readOnlyReason(relay),
      this.appNotifies && 'The app in this browser notifies of its questions, so the extension does not.',
      isExposed(relay.base) && 'Without HTTPS, others on this network may read the token.',
    ];
    return notes.filter((note) => typeof note === 'string');
  }

  private renderQuestion(unsent: number): TemplateResult {
    const keep = (): void => {
      this.unsent = undefined;
    };
    return html`<div class="row" role="alert">
      <p class="grow warn">${unsent === 1 ? 'One unsent reply or draft goes' : `${unsent} unsent replies and drafts go`} with it.</p>
      <button class="danger" @click=${this.unpair}>Remove anyway</button>
      <button @click=${keep}>Keep</button>
    </div>`;
  }

  private async look(): Promise<void> {
    const { id, base, link } = this.relay;
    this.isAllowed = await chrome.permissions.contains(permissionFor(base));
    this.appNotifies = link === 'live' && (await ask('appNotifies', id).catch(() => false));
  }

  private async allow(): Promise<void> {
    this.isAllowed = await chrome.permissions.request(permissionFor(this.relay.base));
  }

  private async askToRemove(): Promise<void> {
    const outbox = new OutboxStore(outboxOf(this.relay.id));
    await outbox.refresh();
    outbox.close();
    this.unsent = outbox.entries.filter(isOpen).length + this.drafts.list().length;
    if (this.unsent === 0) await this.unpair();
  }

  private get drafts(): Drafts {
    return new Drafts(`${this.relay.id}:`);
  }

  private async unpair(): Promise<void> {
    const { id, base } = this.relay;
    const { drafts } = this;
    drafts.forgetQuestions();
    drafts.clear();
    emit(this, 'bk-removed', { name: nameOfRelay(base), isRevoked: await ask('remove', id) });
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
      p > a { font-weight: 600; text-decoration: none; }
      :is(button, .button) { flex: none; }
    `,
  ];
}

function isExposed(base: string): boolean {
  return base.startsWith('http:') && !isLoopback(base);
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-relay-row': RelayRow;
  }
  interface HTMLElementEventMap {
    'bk-removed': CustomEvent<{ name: string; isRevoked: boolean }>;
  }
}
