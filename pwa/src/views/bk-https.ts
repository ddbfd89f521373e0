import type { HttpsWay } from '@beckon/shared/protocol/https';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { copy } from '../clipboard.ts';
import { follow, live, relay } from '../data/index.ts';
import { viewStyles } from '../view-styles.ts';

const OWN_CERTIFICATE = {
  name: 'A certificate of your own',
  note: 'The phone must trust it. One that the browser warns of gives no service worker.',
  commands: ['beckon serve --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem'],
};

/** Why a phone needs HTTPS, and the ways to it that the relay has found on its machine. */
@customElement('bk-https')
export class HttpsView extends LitElement {
  @state() private ways: readonly HttpsWay[] | undefined;
  private isAsking = false;

  constructor() {
    super();
    follow(this, live);
  }

  protected override async updated(): Promise<void> {
    if (this.ways || this.isAsking || live.link !== 'live') return;
    this.isAsking = true;
    this.ways = await relay.httpsWays().catch(() => undefined);
    this.isAsking = false;
  }

  protected override render(): TemplateResult {
    const pending = html`<p class="note">The other ways show once the relay has been reached.</p>`;
    return html`<div class="scroll"><div class="column">
      <p class="lead">
        Over plain <code>http://</code>, a browser lets Beckon neither start offline nor notify you, and others on the
        network can read its token. Any one of these gives it HTTPS.
      </p>
      ${this.ways?.map(renderWay) ?? (live.isDown ? pending : nothing)} ${renderWay(OWN_CERTIFICATE)}
      <p class="note lead">
        Stop the relay before you start it anew, and keep your other flags. With <code>npm start</code>, the flags
        go after <code>--</code>. Then run <code>beckon pair</code>: to the browser, the new address is a new device.
      </p>
    </div></div>`;
  }

  static override styles = [
    viewStyles,
    css`
      .lead { padding: 0 4px; }
      h2 { font-size: var(--size-m); }
      li.inset { margin-top: 6px; padding: 0 0 0 12px; white-space: normal; }
      li code { padding: 8px 0; }
      /* A line must not break at the dashes of a flag. */
      code span { display: inline-block; }
    `,
  ];
}

function renderWay({
  name,
  note,
  commands,
}: Omit<HttpsWay, 'name' | 'state'> & { name: string }): TemplateResult {
  const line = (command: string) => html`<li class="row inset">
    <code class="grow">${command.split(' ').map((word) => html`<span>${word}</span> `)}</code>
    <button class="quiet square" aria-label="Copy: ${command}" @click=${() => copy(command, 'The command')}>${icon('copy')}</button>
  </li>`;
  return html`<section class="panel padded">
    <h2>${name}</h2>
    <p class="note">${note}</p>
    <ol>${commands.map(line)}</ol>
  </section>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-https': HttpsView;
  }
}
