import { messageOf } from '@beckon/shared/client/errors';
import type { Device, Pairing, Scope } from '@beckon/shared/protocol/access';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { access, follow, relay, signOutHere } from '../data/index.ts';
import { attempt } from '../toasts.ts';
import { confirmed } from './bk-dialog.ts';
import './bk-pairing-code.ts';

const SCOPE_WORDS: Record<Scope, string> = { write: '', read: 'read-only', report: 'reporter' };

/** While a code is on show, the list is read this often, to see the new device arrive. */
const POLL_MS = 2000;

/** The paired devices, with Revoke and a way to add another. */
@customElement('bk-devices')
export class Devices extends LitElement {
  @state() private devices: readonly Device[] = [];
  @state() private error = '';
  @state() private pairing: Pairing | undefined;
  private timer: number | undefined;

  constructor() {
    super();
    follow(this, access);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    void this.load();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.timer);
  }

  protected override render(): TemplateResult {
    return html`
      <ul>${this.devices.map((device) => this.renderDevice(device))}</ul>
      ${this.error ? html`<p class="note bad part" role="alert">${this.error}</p>` : nothing}
      <div class="stack part">
        ${this.pairing ? html`<bk-pairing-code .pairing=${this.pairing}></bk-pairing-code>` : nothing}
        ${
          !mayManage()
            ? html`<p class="note">This device is read-only. To pair others, run <code>beckon pair</code> on the server,
                or <code>node bin/beckon.js pair</code> in the folder where you ran <code>npm start</code>.</p>`
            : html`<div class="actions">
                <button @click=${() => this.invite('write')}>Pair another device</button>
                <button @click=${() => this.invite('read')}>Pair one that only reads</button>
              </div>`
        }
      </div>
    `;
  }

  private renderDevice(device: Device): TemplateResult {
    const isThis = device.id === access.session?.device?.id;
    const seen = device.last_seen_at ? `Last seen ${clockTime(device.last_seen_at)}` : 'Not seen yet';
    const facts = [isThis ? 'This device' : seen, SCOPE_WORDS[device.scope]].filter(Boolean);
    const revoke = html`<button class="danger" aria-label="Revoke ${device.name}" @click=${() => this.revoke(device)}>Revoke</button>`;
    return html`<li class="row part">
      <div class="grow"><p class="clip">${device.name}</p><p class="note">${facts.join(' · ')}</p></div>
      ${isThis ? html`<button @click=${signOut}>Sign out</button>` : nothing}
      ${isThis || !mayManage() ? nothing : revoke}
    </li>`;
  }

  private async load(): Promise<void> {
    try {
      const devices = await relay.devices();
      const known = this.devices.map(({ id }) => id);
      if (devices.some(({ id }) => !known.includes(id))) this.pairing = undefined;
      this.devices = devices;
      this.error = '';
    } catch (error) {
      this.error = messageOf(error);
      const own = access.session?.device;
      if (own && this.devices.length === 0) this.devices = [own];
    }
    if (this.pairing && Date.parse(this.pairing.expires_at) > Date.now()) this.loadSoon();
  }

  private loadSoon(): void {
    clearTimeout(this.timer);
    if (this.isConnected) this.timer = window.setTimeout(() => this.load(), POLL_MS);
  }

  private async invite(scope: Scope): Promise<void> {
    const show = (pairing: Pairing) => {
      this.pairing = pairing;
      this.loadSoon();
    };
    await attempt('No code was made', relay.createPairing({ scope }).then(show));
  }

  private async revoke({ id, name }: Device): Promise<void> {
    const body = 'It loses access at once, and needs a new code to come back.';
    if (!(await confirmed({ title: `Revoke ${name}?`, body, action: 'Revoke' }))) return;
    await attempt('Not revoked', relay.revoke(id));
    await this.load();
  }

  static override styles = [
    baseStyles,
    css`
      .part { padding: 12px 14px; }
      li { border-bottom: 1px solid var(--border); }
    `,
  ];
}

/** A read-only relay still lets its devices be paired and revoked. */
function mayManage(): boolean {
  return access.session?.scope !== 'read';
}

async function signOut(): Promise<void> {
  const body = 'Its access is revoked, and the output, drafts and queued replies on it are deleted.';
  if (!(await confirmed({ title: 'Sign out on this device?', body, action: 'Sign out' }))) return;
  const revoked = await access.revokeSelf().then(
    () => true,
    () => false,
  );
  const anyway = {
    title: 'The relay could not be told',
    body: 'This device can forget its token, but it stays listed until you revoke it from another.',
    action: 'Sign out anyway',
  };
  if (revoked || (await confirmed(anyway))) await signOutHere();
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-devices': Devices;
  }
}
