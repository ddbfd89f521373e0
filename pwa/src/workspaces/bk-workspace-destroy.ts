import { messageOf } from '@beckon/shared/client/errors';
import type { Unpushed, Workspace } from '@beckon/shared/protocol/workspaces';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { dialogStyles } from '@beckon/shared/ui/dialog-styles';
import { icon } from '@beckon/shared/ui/icons';
import { destructionWords, mayLoseWork } from '@beckon/shared/workspaces/words';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { requests } from './requests.ts';
import { withCode } from './with-code.ts';

/** Resolves when the dialog has closed, whatever came of it. */
export function askToDestroy(workspace: Workspace): Promise<void> {
  return new Promise((resolve) => {
    document.body.append(Object.assign(new DestroyDialog(), { workspace, resolve }));
  });
}

@customElement('bk-workspace-destroy')
class DestroyDialog extends LitElement {
  workspace!: Workspace;
  resolve = (): void => {};
  @state() private unpushed: Unpushed | undefined;
  @state() private typed = '';
  @state() private refusal = '';
  @state() private isBusy = false;
  @query('dialog') private dialog!: HTMLDialogElement;

  protected override render(): TemplateResult {
    const { name } = this.workspace;
    const { unpushed } = this;
    const isReady = unpushed && this.typed.trim() === name && !this.isBusy;
    return html`<dialog aria-labelledby="title" @close=${this.finish}>
      <form class="stack" @submit=${this.destroy}>
        <h2 id="title">Destroy ${name}?</h2>
        <p class="note">${destructionWords(this.workspace)}</p>
        <div class="stack" role="status">${renderUnpushed(unpushed)}</div>
        <label for="name">Type its name to go on</label>
        <input id="name" autofocus autocapitalize="off" autocomplete="off" autocorrect="off" spellcheck="false" @input=${this.write} />
        ${this.refusal ? html`<p class="note bad" role="alert">${withCode(this.refusal)}</p>` : nothing}
        <div class="row">
          <button type="button" @click=${() => this.dialog.close()}>Cancel</button>
          <button class="danger" ?disabled=${!isReady}>${unpushed && mayLoseWork(unpushed) ? 'Destroy anyway' : 'Destroy'}</button>
        </div>
      </form>
    </dialog>`;
  }

  protected override async firstUpdated(): Promise<void> {
    this.dialog.showModal();
    this.unpushed = await this.look();
  }

  private look(): Promise<Unpushed> {
    return requests
      .unpushed(this.workspace.name)
      .catch((error) => ({ work: [], unchecked: messageOf(error) }));
  }

  private write({ target }: Event): void {
    this.typed = (target as HTMLInputElement).value;
  }

  private async destroy(event: Event): Promise<void> {
    event.preventDefault();
    this.isBusy = true;
    const shown = JSON.stringify(this.unpushed);
    try {
      // An agent may have gone on working, and only what was shown may be given up.
      this.unpushed = await this.look();
      if (JSON.stringify(this.unpushed) !== shown)
        throw new Error('Its work has changed. Look at the list again.');
      await requests.destroy(this.workspace.name, mayLoseWork(this.unpushed));
      this.dialog.close();
    } catch (error) {
      this.refusal = `Not destroyed. ${messageOf(error)}`;
    }
    this.isBusy = false;
  }

  private finish(): void {
    this.resolve();
    this.remove();
  }

  static override styles = [
    baseStyles,
    dialogStyles,
    css`
      h3, label { font-size: var(--size-s); font-weight: 600; }
      label { margin: 4px 0 -6px; }
      ul.inset { display: grid; gap: 6px; max-height: 24vh; overflow-y: auto; font-size: var(--size-s); }
      form > .row { margin-top: 8px; }
      button { flex: auto; }
    `,
  ];
}

function renderUnpushed(unpushed: Unpushed | undefined): TemplateResult {
  if (!unpushed) return html`<p class="note">Looking for work that is not pushed…</p>`;
  if (!mayLoseWork(unpushed))
    return html`<p class="row note good">${icon('check')} Nothing in it waits to be pushed.</p>`;
  const { work, unchecked } = unpushed;
  const lost = html`<h3 class="row warn">${icon('alert')} This is not pushed, and would be lost</h3>
    <ul class="inset" tabindex="0">${work.map((line) => html`<li>${line}</li>`)}</ul>`;
  const unknown = html`<h3 class="row warn">${icon('alert')} It may hold work that is not pushed</h3><p class="note">${withCode(unchecked ?? '')}</p>`;
  return html`${work.length > 0 ? lost : nothing}${unchecked ? unknown : nothing}`;
}
