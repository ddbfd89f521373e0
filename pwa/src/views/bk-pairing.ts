import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { access, follow } from '../data/index.ts';

const isInstalledOnIos = 'standalone' in navigator && navigator.standalone === true;
const OWN_STORAGE =
  'The Home Screen app shares nothing with Safari, and a link or QR code opens Safari. So type or paste the code here.';

/** All that a device without a token sees. */
@customElement('bk-pairing')
export class PairingView extends LitElement {
  @query('input') private input!: HTMLInputElement;

  constructor() {
    super();
    follow(this, access);
  }

  protected override render(): TemplateResult {
    return html`<main class="stack">
      <img src="./icon.svg" alt="" width="56" height="56" />
      <h1>Pair this device</h1>
      ${access.revoked ? html`<p class="warn" role="alert">This device's access was revoked.</p>` : nothing}
      <p class="how">Run <code>beckon pair</code> on the server, then open its link or type its code.</p>
      <p class="how">If you use <code>npm start</code>, run <code>node bin/beckon.js pair</code> in the same folder.</p>
      <form class="stack" @submit=${this.submit}>
        <label for="code">Pairing code</label>
        <input id="code" required autocomplete="one-time-code" autocapitalize="characters" autocorrect="off"
          spellcheck="false" enterkeyhint="go" aria-describedby="error" />
        <button class="primary" ?disabled=${access.pairing}>${access.pairing ? 'Pairing…' : 'Pair'}</button>
        <p id="error" class="bad" role="alert">${access.pairingError}</p>
      </form>
      ${isInstalledOnIos ? html`<p class="note">${OWN_STORAGE}</p>` : nothing}
      <p class="note">A paired device can make a code too, in Settings. A code works once, for a few minutes.</p>
    </main>`;
  }

  private submit(event: SubmitEvent): void {
    event.preventDefault();
    // People paste the whole link as often as the code.
    void access.pair(this.input.value.replace(/^.*#pair=/, ''));
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex: 1; overflow-y: auto; scroll-padding-bottom: 70px; }
      main.stack { gap: 14px; width: min(380px, 100%); margin: auto; padding: 24px; }
      h1 { font-size: var(--size-xl); }
      .how { color: var(--secondary); }
      code { padding: 2px 6px; border-radius: 6px; background: var(--raised); color: var(--text); white-space: nowrap; }
      label { margin-top: 8px; font-size: var(--size-s); font-weight: 600; }
      input#code { font-family: var(--mono); letter-spacing: 0.1em; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pairing': PairingView;
  }
}
