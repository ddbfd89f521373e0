import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';

const KEYS: Record<string, [keys: string, does: string][]> = {
  Answer: [
    ['j k', 'Select the next or the previous tile'],
    ['n', 'Select the next question'],
    ['1–9', 'Choose an option; twice for a lasting grant'],
    ['Enter', 'Write an answer, or send the ticks'],
    ['Esc', 'Leave the field, then the tile'],
  ],
  'The selected tile': [
    ['r', 'Write a message'],
    ['o', 'Open the pane'],
    ['t', 'Open terminal'],
    ['v', 'Open editor'],
    ['x', 'Mark as seen'],
    ['p', 'Pin'],
    ['e', 'Enlarge'],
    ['m', 'Mute'],
  ],
  'The dashboard': [
    ['/', 'Search'],
    ['f', 'Go to the filters'],
    ['c', 'Clear the search and the filters'],
    ['g', 'Change the grouping'],
    ['s', 'Turn the sound on or off'],
    ['?', 'List the keys'],
  ],
};

/** The list of the dashboard's keys. */
@customElement('bk-key-help')
export class KeyHelp extends LitElement {
  @query('dialog') private dialog?: HTMLDialogElement;

  show(): void {
    this.dialog?.showModal();
  }

  protected override render(): TemplateResult {
    return html`<dialog aria-labelledby="title">
      <form class="row" method="dialog">
        <h2 id="title" class="grow">Keys</h2>
        <button class="quiet square" aria-label="Close">${icon('close')}</button>
      </form>
      ${Object.entries(KEYS).map(
        ([title, rows]) => html`<h3 class="note">${title}</h3>
          <dl>${rows.map(([keys, does]) => html`<dt>${keys.split(' ').map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${does}</dd>`)}</dl>`,
      )}
    </dialog>`;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      dialog {
        width: min(440px, 100vw - 32px);
        padding: 8px 8px 20px 20px;
        border: 1px solid var(--border-strong);
        border-radius: var(--radius-l);
        background: var(--surface);
        color: inherit;
        box-shadow: var(--shadow);
      }
      dialog::backdrop { background: rgb(0 0 0 / 55%); }
      h2 { font-size: var(--size-l); }
      h3 { margin: 12px 0 6px; }
      dl { display: grid; grid-template-columns: 64px 1fr; gap: 5px 8px; }
      kbd { margin-right: 4px; padding: 1px 6px; border: 1px solid var(--border-strong); border-radius: 5px; font: var(--size-s) var(--mono); }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-key-help': KeyHelp;
  }
}
