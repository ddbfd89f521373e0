import { isLoopback } from '@beckon/shared/client/addresses';
import { messageOf } from '@beckon/shared/client/errors';
import type { Ways } from '@beckon/shared/protocol/attach';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import '../components/bk-copy-line.ts';
import { dialogStyles } from '@beckon/shared/ui/dialog-styles';
import { deskButtons } from '../components/desk-buttons.ts';
import { BASE } from '../data/base.ts';
import { access } from '../data/index.ts';
import { withCode } from '../workspaces/with-code.ts';
import type { Destination } from './button.ts';
import { openTerminal } from './intent.ts';

/** Its keyboard has no Escape, Tab or Control, which an SSH app adds. */
const phone = matchMedia('(pointer: coarse) and (width < 768px), (pointer: coarse) and (height < 500px)');

export function showWays(destination: Destination): void {
  document.querySelector('bk-attach-ways')?.remove();
  document.body.append(Object.assign(new AttachWays(), { destination }));
}

/** Every way into a pane, a task or a workspace. */
@customElement('bk-attach-ways')
class AttachWays extends LitElement {
  destination!: Destination;
  @state() private ways: Ways | undefined;
  @state() private failure = '';
  @query('dialog') private dialog!: HTMLDialogElement;

  protected override render(): TemplateResult {
    const { name, pane } = this.destination;
    const { ways, failure } = this;
    const close = () => this.dialog.close();
    const atDesk =
      pane &&
      html`<section @bk-open-desk=${{ handleEvent: close, capture: true }}>
      <h3>At the desk</h3>${deskButtons(pane)}
    </section>`;
    // A digit pressed here must not answer the card behind.
    return html`<dialog aria-labelledby="title" @close=${() => this.remove()} @keydown=${(event: Event) => event.stopPropagation()}>
      <div class="row head">
        <h2 id="title" class="grow">Attach to ${name}</h2>
        <button class="quiet square" aria-label="Close" @click=${close}>${icon('close')}</button>
      </div>
      ${ways ? [renderAbsence(ways), this.renderTerminal(ways), renderSsh(ways), renderIde(ways), atDesk] : nothing}
      ${failure ? this.renderFailure() : nothing}
      ${ways || failure ? nothing : html`<p class="note" role="status">Asking the relay…</p>`}
    </dialog>`;
  }

  private renderTerminal({ terminal }: Ways): TemplateResult | typeof nothing {
    if (!terminal || phone.matches) return nothing;
    if (terminal.problem)
      return html`<section><h3>Terminal</h3><p class="note">${withCode(terminal.problem)}</p></section>`;
    const open = () => {
      this.dialog.close();
      openTerminal(this.destination.subject);
    };
    return html`<section>
      <button class="primary" @click=${open}>${icon('panes')} Open a terminal here</button>
      <p class="note">Closing it leaves everything running.</p>
    </section>`;
  }

  private renderFailure(): TemplateResult {
    const line = this.destination.pane?.attach;
    return html`<section>
      <p class="note bad" role="alert">${this.failure}</p>
      ${line ? html`<p class="note">On the relay's machine, this attaches:</p><bk-copy-line .text=${line}></bk-copy-line>` : nothing}
    </section>`;
  }

  protected override async firstUpdated(): Promise<void> {
    this.dialog.showModal();
    const query = new URLSearchParams({ ...this.destination.subject });
    if (!isLoopback(BASE.href)) query.set('host', BASE.hostname);
    try {
      this.ways = await access.client.call<Ways>('GET', `attach?${query}`);
    } catch (error) {
      this.failure = messageOf(error);
    }
    await this.updateComplete;
    this.dialog.querySelector<HTMLElement>('.primary')?.focus();
  }

  static override styles = [
    baseStyles,
    dialogStyles,
    css`
      :host { display: contents; }
      dialog { width: min(460px, 100vw - 32px); }
      .head { margin: -10px -10px 0 0; }
      section { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; margin-top: 12px; }
      section + section { margin-top: 14px; padding-top: 14px; border-top: 1px solid var(--border); }
      h3 { font-size: var(--size-m); }
      .row > a { flex: none; max-width: 75%; font-size: var(--size-s); }
      bk-desk-buttons { margin: -6px 0 -10px -10px; }
    `,
  ];
}

function renderAbsence({ absence, ssh }: Ways): TemplateResult | typeof nothing {
  if (!absence || (ssh && phone.matches)) return nothing;
  const lacking = ssh ? 'No terminal' : phone.matches ? 'No SSH' : 'No terminal or SSH';
  return html`<section><h3>${lacking}</h3><p class="note">${absence}</p></section>`;
}

function renderSsh({ ssh }: Ways): TemplateResult | typeof nothing {
  if (!ssh) return nothing;
  const isHere = isLoopback(BASE.href);
  const wholeCommand = html`<p class="note">Or, in a shell of your own:</p>
    <bk-copy-line label="Copy the ssh command" .text=${ssh.command}></bk-copy-line>`;
  return html`<section>
    <div class="row">
      <h3 class="grow">SSH</h3>
      <a class="button ${phone.matches ? 'primary' : ''}" href=${ssh.url}><span class="clip">${ssh.url}</span></a>
    </div>
    <p class="note">Run this there:</p>
    <bk-copy-line .text=${ssh.line}></bk-copy-line>
    ${phone.matches || isHere ? nothing : wholeCommand}
  </section>`;
}

function renderIde({ ide }: Ways): TemplateResult | typeof nothing {
  if (!ide) return nothing;
  const link =
    ide.url &&
    html`<a class="button" href=${ide.url} target="_blank" rel="noopener noreferrer">Open in code-server</a>`;
  const advice = html`To open its folder in a code-server, give that one's address as <code>${ide.setting}</code> in config.yaml.`;
  return html`<section>
    <div class="row"><h3 class="grow">IDE</h3>${link}</div>
    <p class="note">${link ? ide.folder : advice}</p>
  </section>`;
}
