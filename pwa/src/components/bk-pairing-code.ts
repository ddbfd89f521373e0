import { isLoopback } from '@beckon/shared/client/addresses';
import type { Pairing } from '@beckon/shared/protocol/access';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { encode } from 'uqr';
import { copy } from '../clipboard.ts';

/** A pairing, as a QR code, a code to type and a link. */
@customElement('bk-pairing-code')
export class PairingCode extends LitElement {
  @property({ attribute: false }) pairing!: Pairing;

  protected override render(): TemplateResult {
    const { code, expires_at: expiresAt } = this.pairing;
    const url = reachable(this.pairing.url);
    const { data, size } = encode(url, { border: 4 });
    const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
    return html`
      <svg viewBox="0 0 ${size} ${size}" role="img" aria-label="QR code of the pairing link" shape-rendering="crispEdges">
        <path d=${squares.join('')} />
      </svg>
      <div class="stack">
        <p class="code" role="status">${code}</p>
        <p class="note">Scan it, or type the code. It works once, until ${clockTime(expiresAt)}.</p>
        <p class="note warn" ?hidden=${!isLoopback(url)}>
          This link works only on the server itself. For a phone, set <code>public_url</code> in config.yaml.
        </p>
        <div class="actions"><button @click=${() => copy(url, 'The pairing link')}>Copy the link</button></div>
      </div>
    `;
  }

  protected override updated(): void {
    this.scrollIntoView({ block: 'nearest' });
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-wrap: wrap; align-items: center; justify-content: center; gap: 16px; padding: 4px 0 8px; }
      svg { width: 190px; border-radius: var(--radius); background: #fff; fill: #000; }
      .stack { flex: 1 1 240px; }
      .code { font: 600 var(--size-xl) var(--mono); letter-spacing: 0.08em; }
    `,
  ];
}

/** Behind a proxy that it was not told of, the relay knows only its loopback address. This page's is better. */
function reachable(url: string): string {
  if (!isLoopback(url) || isLoopback(location.href)) return url;
  return new URL(new URL(url).hash, location.href).href;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-pairing-code': PairingCode;
  }
}
