import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { follow, live } from '../data/index.ts';
import { clockTime } from '../times.ts';

/** Says whether what is on screen is current. */
@customElement('bk-link-status')
export class LinkStatus extends LitElement {
  constructor() {
    super();
    follow(this, live);
  }

  protected override render(): TemplateResult {
    return html`<p class="row note ${live.link}" role="status">${this.renderWords()}</p>`;
  }

  private renderWords(): TemplateResult | string {
    switch (live.link) {
      case 'live':
        return 'Live';
      case 'connecting':
        return 'Connecting';
      case 'reconnecting':
        return 'Reconnecting';
      case 'offline':
        return live.heardAt === undefined ? 'Offline' : `Offline, as of ${clockTime(live.heardAt)}`;
      case 'login':
        // Loading the page again lets the proxy show its own login.
        return html`<button @click=${() => location.reload()}>Sign in again</button>`;
    }
  }

  static override styles = [
    baseStyles,
    css`
      p.row { gap: 6px; white-space: nowrap; }
      p::before { content: ''; width: 8px; height: 8px; border: 1.5px solid; border-radius: 50%; }
      .live::before { border: 0; background: var(--success); }
      p.reconnecting { color: var(--waiting); }
      p:is(.offline, .login) { color: var(--error); font-weight: 600; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-link-status': LinkStatus;
  }
}
