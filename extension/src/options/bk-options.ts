import { messageOf } from '@beckon/shared/client/errors';
import { parsePairingLink } from '@beckon/shared/client/pairing-link';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import type { FateWords } from '@beckon/shared/ui/fate';
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { permissionFor } from '../common/host-permission.ts';
import { nameOfRelay, type RelayView } from '../common/relay-view.ts';
import { ask, followWorker } from '../common/requests.ts';
import './bk-preferences.ts';
import './bk-relay-row.ts';
import { optionsStyles } from './styles.ts';

/** Pairing, the paired relays, and the few choices that the extension has. */
@customElement('bk-options')
export class Options extends LitElement {
  @state() private relays: readonly RelayView[] = [];
  @state() private isPairing = false;
  @state() private outcome: Pick<FateWords, 'detail' | 'tone'> | undefined;
  @query('#link') private field!: HTMLInputElement;

  constructor() {
    super();
    followWorker('options', ({ relays }) => {
      this.relays = relays;
    });
  }

  protected override render(): TemplateResult {
    const row = (relay: RelayView) =>
      html`<bk-relay-row .relay=${relay} @bk-removed=${this.tellRemoved}></bk-relay-row>`;
    return html`<main>
      <h1 class="row"><img src=${chrome.runtime.getManifest().icons?.[64] ?? ''} alt="" width="28" height="28" /> Beckon</h1>
      <h2>Pair with a relay</h2>
      <form class="panel stack" novalidate @submit=${this.pair}>
        <label for="link">Pairing link</label>
        <div class="row">
          <input id="link" type="url" placeholder="https://nuc.example.net/#pair=…" autocomplete="off" spellcheck="false"
            aria-describedby="how" />
          <button class="primary" ?disabled=${this.isPairing}>Pair</button>
        </div>
        <p id="how" class="note">
          Run <code>beckon pair</code> on the server, or make a link in the app's Settings. The browser asks for access to
          that one host, and a tab of the app opens for a moment.
        </p>
        <p role="status" class=${this.outcome?.tone ?? 'unseen'}>${this.outcome?.detail}</p>
      </form>
      ${this.relays.length > 0 ? html`<h2>Relays</h2><div class="panel list">${repeat(this.relays, ({ id }) => id, row)}</div>` : nothing}
      <h2>Preferences</h2>
      <bk-preferences class="panel list"></bk-preferences>
    </main>`;
  }

  protected override firstUpdated(): void {
    this.field.focus();
  }

  private async pair(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const link = this.field.value;
    this.isPairing = true;
    this.outcome = undefined;
    try {
      const { base } = parsePairingLink(link);
      // Nothing may be awaited before this, or the browser no longer counts it as the person's doing.
      const isAllowed = await chrome.permissions.request(permissionFor(base));
      if (!isAllowed) throw new Error(`Beckon needs access to ${new URL(base).hostname} to reach the relay.`);
      await ask('pair', link);
      this.field.value = '';
      this.outcome = {
        tone: 'good',
        detail: `Paired with ${nameOfRelay(base)}. Pin Beckon's icon to the toolbar to see the count.`,
      };
    } catch (error) {
      this.outcome = { tone: 'bad', detail: messageOf(error).replace(/`(.*?)`/g, '“$1”') };
    }
    this.isPairing = false;
  }

  private tellRemoved({ detail }: HTMLElementEventMap['bk-removed']): void {
    const { name, isRevoked } = detail;
    this.outcome = isRevoked
      ? { tone: 'good', detail: `Removed ${name}.` }
      : {
          tone: 'warn',
          detail: `Removed ${name}, which could not be reached. Revoke the extension in its app's Settings.`,
        };
    this.field.focus();
  }

  static override styles = [baseStyles, optionsStyles];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-options': Options;
  }
}
