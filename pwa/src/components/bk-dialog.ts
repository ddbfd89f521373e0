import { baseStyles } from '@beckon/shared/ui/base-styles';
import { dialogStyles } from '@beckon/shared/ui/dialog-styles';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query } from 'lit/decorators.js';

export interface DialogRequest {
  readonly title: string;
  readonly body?: string;
  /** Shown as it stands, in monospace. */
  readonly code?: string;
  /** The label of the button that goes ahead. */
  readonly action: string;
  /** There is nothing to back out of. */
  readonly onlyTells?: boolean;
  readonly field?: { readonly label: string; readonly value: string; readonly maxLength: number };
}

/** Gives the field's text, empty without a field, or undefined if the person backs out. */
export function ask(request: DialogRequest): Promise<string | undefined> {
  return new Promise((resolve) => {
    const dialog = Object.assign(new Dialog(), { request, resolve });
    document.body.append(dialog);
  });
}

export async function confirmed(request: DialogRequest): Promise<boolean> {
  return (await ask(request)) !== undefined;
}

@customElement('bk-dialog')
class Dialog extends LitElement {
  @property({ attribute: false }) request!: DialogRequest;
  resolve?: (result: string | undefined) => void;
  @query('dialog') private dialog!: HTMLDialogElement;
  @query('input') private input?: HTMLInputElement;

  protected override render(): TemplateResult {
    const { title, body, code, action, field, onlyTells } = this.request;
    return html`<dialog aria-labelledby="title" @close=${this.finish}>
      <form class="stack" method="dialog">
        <h2 id="title">${title}</h2>
        ${body ? html`<p>${body}</p>` : nothing} ${code ? html`<pre class="inset">${code}</pre>` : nothing}
        ${field ? html`<input aria-label=${field.label} .value=${field.value} maxlength=${field.maxLength} />` : nothing}
        <div class="row">
          <button type="button" ?hidden=${onlyTells} @click=${() => this.dialog.close()}>Cancel</button>
          <button class="primary" value="go">${action}</button>
        </div>
      </form>
    </dialog>`;
  }

  protected override firstUpdated(): void {
    this.dialog.showModal();
    this.input?.select();
  }

  private finish(): void {
    this.resolve?.(this.dialog.returnValue === 'go' ? (this.input?.value ?? '') : undefined);
    this.remove();
  }

  static override styles = [
    baseStyles,
    dialogStyles,
    css`
      p { color: var(--secondary); }
      .row { margin-top: 8px; }
      button { flex: auto; }
    `,
  ];
}
