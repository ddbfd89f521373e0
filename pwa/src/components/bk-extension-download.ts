import { messageOf } from '@beckon/shared/client/errors';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { copy } from '../clipboard.ts';
import { access, follow, relay } from '../data/index.ts';

type Browser = 'chrome' | 'firefox';

const LOOK_AGAIN_MS = 5000;

const NAMES: Record<Browser, string> = { chrome: 'Chrome', firefox: 'Firefox' };

const LOADING: Record<Browser, TemplateResult> = {
  chrome: html`Unzip it into a folder that stays. Open <code>chrome://extensions</code>, turn on Developer mode, press
    “Load unpacked” and choose that folder. Edge and Brave work the same way.`,
  firefox: html`Open <code>about:debugging</code>, then This Firefox, press “Load Temporary Add-on” and choose the zip.
    It stays until Firefox quits. ESR and Developer Edition keep it: set <code>xpinstall.signatures.required</code> to
    false, and install it from <code>about:addons</code>.`,
};

/** The browser extension: its download, the steps to install it, and a link to pair it with. */
@customElement('bk-extension-download')
export class ExtensionDownload extends LitElement {
  @state() private browser: Browser = navigator.userAgent.includes('Firefox') ? 'firefox' : 'chrome';
  @state() private isMissing = false;
  @state() private link = '';
  @state() private fault = '';
  private timer: number | undefined;

  constructor() {
    super();
    follow(this, access);
  }

  private get zip(): string {
    return `./extension/beckon-${this.browser}.zip`;
  }

  protected override render(): TemplateResult {
    const other = this.browser === 'chrome' ? 'firefox' : 'chrome';
    const download = html`<a class="button" href=${this.zip} download>Download for ${NAMES[this.browser]}</a>`;
    const missing = html`<p class="warn">It is not built yet. That takes a minute or two after <code>npm start</code>, or run
      <code>npm run build</code>.</p>`;
    const swap = (): void => {
      this.browser = other;
    };
    return html`<details @toggle=${this.look}>
      <summary>The count in a desktop browser's toolbar, and a popup to answer from</summary>
      <ol>
        <li>${this.isMissing ? missing : html`<div class="actions">${download}<button class="quiet" @click=${swap}>For ${NAMES[other]}</button></div>`}</li>
        <li>${LOADING[this.browser]}</li>
        <li class="pairing">
          <p>Paste a pairing link into the page that opens, and pin the icon to the toolbar.</p>
          ${access.session?.scope === 'read' ? nothing : html`<button @click=${this.makeLink}>Copy a pairing link</button>`}
          <p class="note" role="status">${this.fault || (this.link && html`<code>${this.link}</code> works once, for ten minutes.`)}</p>
        </li>
      </ol>
    </details>`;
  }

  private async look(): Promise<void> {
    const response = await fetch(this.zip, { method: 'HEAD', cache: 'no-store' }).catch(() => undefined);
    this.isMissing = response?.status === 404;
    clearTimeout(this.timer);
    if (this.isMissing && this.isConnected) this.timer = window.setTimeout(() => this.look(), LOOK_AGAIN_MS);
  }

  private async makeLink(): Promise<void> {
    this.fault = '';
    try {
      const { code } = await relay.createPairing({});
      // This page's own address is known to work in this browser.
      this.link = new URL(`./#pair=${code}`, location.href).href;
      await copy(this.link, 'The pairing link');
    } catch (error) {
      this.fault = messageOf(error);
    }
  }

  static override styles = [
    baseStyles,
    css`
      summary { padding: 12px 14px; border-radius: var(--radius-l); cursor: pointer; }
      ol { padding: 0 14px 14px 36px; list-style: decimal; }
      li + li, .pairing button, .note:not(:empty) { margin-top: 10px; }
      li::marker { color: var(--secondary); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-extension-download': ExtensionDownload;
  }
}
