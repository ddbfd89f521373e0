import { baseStyles } from '@beckon/shared/ui/base-styles';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { SIGN_IN_PARAMETER } from '../data/base.ts';
import { follow, live } from '../data/index.ts';

const WORDS = { connecting: 'Connecting', reconnecting: 'Reconnecting', offline: 'Offline' };
/** More than a hidden page goes without a heartbeat. */
const OLD_AFTER_MS = 30_000;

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
    const { link, heardAt } = live;
    if (link === 'live') return 'Live';
    // This address is not served from the cache, so the proxy can show its own login.
    const signIn = () => location.assign(`?${SIGN_IN_PARAMETER}=${Date.now()}${location.hash}`);
    if (link === 'login') return html`<button @click=${signIn}>Sign in again</button>`;
    const isOld = heardAt !== undefined && (link !== 'reconnecting' || Date.now() - heardAt > OLD_AFTER_MS);
    return isOld ? `${WORDS[link]}, as of ${clockTime(heardAt)}` : WORDS[link];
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
