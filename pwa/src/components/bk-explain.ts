import { messageOf } from '@beckon/shared/client/errors';
import {
  type Correction,
  caseFileName,
  caseText,
  corrected,
  factsOf,
} from '@beckon/shared/client/explanation';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Explanation, Label } from '@beckon/shared/protocol/rules';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { labelOf, revealHidden } from '@beckon/shared/ui/pane-words';
import { drawLine, terminalStyles } from '@beckon/shared/ui/terminal/draw-line';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { copy } from '../clipboard.ts';
import { relay } from '../data/index.ts';

const STATUS_WORDS: Record<Label['status'], string> = {
  waiting_input: 'A question',
  not_waiting: 'No question',
  running: 'An agent at work',
  idle: 'An agent at rest',
  error: "An agent's error",
};

export function openExplanation(pane: Pane): void {
  document.body.append(Object.assign(new Explain(), { pane }));
}

/** How a pane was read at the moment of opening, and that screen as a case for the tests. */
@customElement('bk-explain')
class Explain extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @state() private explanation: Explanation | undefined;
  @state() private failure = '';
  @state() private correction: Correction = {};
  @state() private copied = false;
  @query('dialog') private dialog!: HTMLDialogElement;

  protected override render(): TemplateResult {
    const { explanation } = this;
    return html`<dialog aria-labelledby="title" @close=${() => this.remove()}>
      <div class="row head">
        <h2 id="title" class="grow clip">How ${labelOf(this.pane)} is read</h2>
        <button class="quiet square" aria-label="Close" @click=${() => this.dialog.close()}>${icon('close')}</button>
      </div>
      <div class="stack body">
        ${explanation ? this.renderExplanation(explanation) : html`<p class="note" role="status">${this.failure || 'Looking at the pane…'}</p>`}
      </div>
    </dialog>`;
  }

  protected override async firstUpdated(): Promise<void> {
    this.dialog.showModal();
    try {
      this.explanation = await relay.explain(this.pane.uid);
    } catch (error) {
      this.failure = messageOf(error);
    }
    await this.updateComplete;
    const screen = this.renderRoot.querySelector('.screen');
    const first = this.renderRoot.querySelector<HTMLElement>('.used');
    screen?.scrollTo({ top: first ? first.offsetTop - 40 : screen.scrollHeight });
  }

  private renderExplanation(explanation: Explanation): TemplateResult {
    const { screen, rows, cursor } = explanation;
    const shown = screen.slice(0, Math.max(cursor.y, screen.findLastIndex(Boolean)) + 1);
    const isUsed = (y: number) => rows !== undefined && y >= rows.top && y <= rows.bottom;
    return html`
      <div class="inset screen" tabindex="0" role="group" aria-label="The screen">
        ${shown.map((row, y) => html`<div class=${isUsed(y) ? 'used' : ''}><b>${y}</b>${drawLine(row)}</div>`)}
      </div>
      <dl>${factsOf(explanation).map(([name, text]) => html`<dt>${name}</dt><dd>${revealHidden(text)}</dd>`)}</dl>
      ${this.renderCase(explanation)}
    `;
  }

  private renderCase(explanation: Explanation): TemplateResult {
    const saved = corrected(explanation.case, this.correction);
    const read = explanation.case.expect;
    const correct = (field: keyof Correction) => (event: Event) => {
      const { value } = event.target as HTMLInputElement;
      const options = value.split('\n').map((label) => label.trim());
      this.correction = {
        ...this.correction,
        [field]: field === 'options' ? options.filter(Boolean) : value,
      };
      this.copied = false;
    };
    const copyCase = async () => {
      this.copied = await copy(caseText(saved), 'The case', this.dialog);
    };
    const question = html`
      <label>Its words<input .value=${read.prompt_contains ?? ''} @input=${correct('prompt')} /></label>
      <label>Its options, one a line
        <textarea rows="3" .value=${read.options?.join('\n') ?? ''} @input=${correct('options')}></textarea></label>`;
    return html`
      <h3>Report it</h3>
      <label>The screen really shows<select @input=${correct('status')}>
        ${Object.entries(STATUS_WORDS).map(([status, words]) => html`<option value=${status} ?selected=${status === read.status}>${words}</option>`)}
      </select></label>
      ${saved.expect.status === 'waiting_input' ? question : nothing}
      <p class="note">The case holds this screen without known keys, your home folder, and your user and host names. Read it before you share it.</p>
      <div class="actions">
        <a class="button" download=${caseFileName(saved)}
          href="data:application/json;charset=utf-8,${encodeURIComponent(caseText(saved))}">${icon('down')} Download the case</a>
        <button @click=${copyCase}>${icon(this.copied ? 'check' : 'copy')} ${this.copied ? 'Copied' : 'Copy'}</button>
      </div>
    `;
  }

  static override styles = [
    baseStyles,
    terminalStyles,
    css`
      dialog {
        width: min(820px, 100vw - 16px);
        max-width: none;
        max-height: calc(100dvh - 32px);
        padding: 0;
        border: 1px solid var(--border-strong);
        border-radius: var(--radius-l);
        background: var(--surface);
        color: inherit;
        box-shadow: var(--shadow);
      }
      dialog[open] { display: flex; flex-direction: column; }
      dialog::backdrop { background: rgb(0 0 0 / 55%); }
      .head { padding: 6px 6px 6px 16px; }
      .body { grid-auto-rows: max-content; padding: 0 16px 16px; overflow-y: auto; font-size: var(--size-s); }
      h2 { font-size: var(--size-l); }
      h3 { padding-top: 12px; border-top: 1px solid var(--border); font-size: var(--size-m); }
      .screen { position: relative; display: grid; max-height: 36dvh; padding: 6px 0; overflow: auto; font: var(--size-xs) / 1.35 var(--mono); white-space: normal; }
      .screen > div { display: flex; border-left: 3px solid transparent; }
      .screen > div > * { flex: none; white-space: pre; }
      .screen > .used { border-color: var(--waiting-fill); background: var(--raised); }
      b { width: 3ch; margin-right: 1.5ch; color: var(--secondary); font-weight: 400; text-align: right; }
      dl { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 4px 16px; }
      dt, label { color: var(--secondary); }
      dd { white-space: pre-wrap; overflow-wrap: anywhere; }
      label { display: grid; gap: 4px; }
      textarea { resize: vertical; }
    `,
  ];
}
