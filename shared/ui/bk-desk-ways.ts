import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { DESK_LABELS } from '../src/client/desk.ts';
import type { DeskTarget, Opened } from '../src/protocol/desk.ts';
import { baseStyles } from './base-styles.ts';
import { copyText } from './copy-text.ts';
import { dialogStyles } from './dialog-styles.ts';
import { revealHidden } from './pane-words.ts';

/** Shows why the relay opened nothing, with the links and the command that do it instead. */
export function showWays(target: DeskTarget, outcome: Opened, within: ParentNode = document.body): void {
  within.querySelector('bk-desk-ways')?.remove();
  within.append(Object.assign(new DeskWays(), { heading: DESK_LABELS[target], outcome }));
}

@customElement('bk-desk-ways')
class DeskWays extends LitElement {
  heading = '';
  outcome!: Opened;
  @state() private copyLabel = 'Copy command';
  @query('dialog') private dialog!: HTMLDialogElement;

  protected override render(): TemplateResult {
    const { message, links = [], command } = this.outcome;
    const link = ({ label, url }: { label: string; url: string }) =>
      html`<a class="button" href=${url}>${label}</a>`;
    // A digit pressed here must not answer the card behind.
    return html`<dialog aria-labelledby="title" @close=${() => this.remove()} @keydown=${(event: Event) => event.stopPropagation()}>
      <form class="stack" method="dialog">
        <h2 id="title">${this.heading}</h2>
        <p>${revealHidden(message)}</p>
        ${links.length > 0 ? html`<div class="pairs">${links.map(link)}</div>` : nothing}
        ${command ? html`<pre class="inset">${revealHidden(command)}</pre>` : nothing}
        <div class="row">
          <button class="grow">Close</button>
          ${command ? html`<button class="primary" type="button" aria-live="polite" @click=${() => this.copy(command)}>${this.copyLabel}</button>` : nothing}
        </div>
      </form>
    </dialog>`;
  }

  protected override firstUpdated(): void {
    this.dialog.showModal();
  }

  private async copy(command: string): Promise<void> {
    this.copyLabel = (await copyText(command, this.dialog)) ? 'Copied' : 'Copy it by hand';
  }

  static override styles = [
    baseStyles,
    dialogStyles,
    css`
      :host { display: contents; }
      dialog { width: min(420px, 100vw - 32px); }
      p { color: var(--secondary); }
      pre { user-select: all; }
      .pairs { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; font-size: var(--size-s); }
      .pairs a { padding: 0 6px; }
      .row { margin-top: 8px; }
      .primary { flex: 2; }
    `,
  ];
}
