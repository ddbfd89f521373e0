import { messageOf } from '@beckon/shared/client/errors';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { icon } from '@beckon/shared/ui/icons';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { sendToConductor, whyNotSend } from '../conductor/send.ts';
import { follow } from '../data/index.ts';
import './bk-command-field.ts';
import type { CommandField } from './bk-command-field.ts';
import { commandsFor, parseOwn } from './commands.ts';
import { runCommand } from './run-command.ts';
import { conductorDrafts } from './task-drafts.ts';

/** Writes to the conductor. The text stays in the field until the outbox has it. */
@customElement('bk-conductor-composer')
export class ConductorComposer extends LitElement {
  @state() private storing = false;
  @state() private fault = '';
  @query('bk-command-field') private field?: CommandField;

  constructor() {
    super();
    follow(this, conductorDrafts);
  }

  override async focus(): Promise<void> {
    await this.updateComplete;
    await this.field?.focus();
  }

  protected override render(): TemplateResult {
    const { fault } = this;
    return html`
      <div class="row note">${icon('conductor')}<p class="grow clip">To <strong>the conductor</strong></p><slot></slot></div>
      ${fault ? html`<p class="note warn" role="alert">${fault}</p>` : nothing}
      <bk-command-field kind="prose" label="Message to the conductor" placeholder="Ask, or hand it some work"
        .value=${conductorDrafts.text('')} .commands=${commandsFor(null, [])} ?locked=${this.storing}
        @bk-edit=${this.edit} @bk-send=${this.send}></bk-command-field>
    `;
  }

  private edit({ detail }: CustomEvent<string>): void {
    this.fault = '';
    conductorDrafts.write('', detail);
  }

  private async send(): Promise<void> {
    if (this.storing) return;
    const written = conductorDrafts.text('');
    const command = parseOwn(written);
    const text = (command?.name === 'conductor' ? command.rest : written).trim();
    this.storing = true;
    this.fault = (command && command.name !== 'conductor' ? runCommand(text, {}) : await deliver(text)) ?? '';
    this.storing = false;
    if (!this.fault && conductorDrafts.text('') === written) conductorDrafts.write('', '');
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
      .row { gap: 6px; }
      strong { color: var(--text); }
    `,
  ];
}

/** Gives the reason if it was not taken. */
async function deliver(text: string): Promise<string | undefined> {
  if (!text) return undefined;
  return whyNotSend() ?? sendToConductor(text).then(() => undefined, messageOf);
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-conductor-composer': ConductorComposer;
  }
}
