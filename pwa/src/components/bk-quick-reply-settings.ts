import { messageOf } from '@beckon/shared/client/errors';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { type IconName, icon } from '@beckon/shared/ui/icons';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { access, follow } from '../data/index.ts';
import { type ListEdit, quickReplies } from '../data/quick-replies.ts';

/** Adds, rewords, removes and reorders the quick replies. Each change is saved at once. */
@customElement('bk-quick-reply-settings')
export class QuickReplySettings extends LitElement {
  /** The reply that the field rewords. Otherwise the field adds one. */
  @state() private editing: string | undefined;
  @state() private saving = false;
  @state() private fault = '';
  @query('input') private field!: HTMLInputElement;
  /** After a change another reply is under the thumb. */
  private readonly guard = new TapGuard(
    this,
    () => quickReplies.texts.join('\n'),
    () => this,
  );

  constructor() {
    super();
    follow(this, access, quickReplies);
  }

  protected override render(): TemplateResult {
    return html`
      <ul>${quickReplies.texts.map(
        (text, index) => html`<li class="row">
          <p class="grow ${text === this.editing ? 'warn' : ''}">${text}</p>
          ${access.readOnly ? nothing : this.renderTools(text, index)}
        </li>`,
      )}</ul>
      <div class="stack">
        ${access.readOnly ? nothing : this.renderForm()}
        <p class="note bad" role="alert" ?hidden=${!this.fault}>${this.fault}</p>
        <p class="note">${access.noFreeInput ?? 'One tap sends one to an agent. All your devices share this list.'}</p>
      </div>
    `;
  }

  private renderTools(text: string, index: number): TemplateResult {
    const isLast = index === quickReplies.texts.length - 1;
    return html`
      ${this.renderTool('up', `Move up: ${text}`, () => this.move(text, -1), index === 0)}
      ${this.renderTool('down', `Move down: ${text}`, () => this.move(text, 1), isLast)}
      ${this.renderTool('edit', `Edit: ${text}`, () => this.startEditing(text))}
      ${this.renderTool('close', `Remove: ${text}`, () => this.save((list) => list.filter((other) => other !== text)))}
    `;
  }

  /** Not `disabled`, which would take the focus from someone who reorders by keyboard. */
  private renderTool(name: IconName, label: string, act: () => unknown, isOff = false): TemplateResult {
    const ignored = isOff || this.saving || this.guard.settling;
    return html`<button class="quiet square ${name}" aria-label=${label} title=${label} aria-disabled=${ignored}
      @click=${() => ignored || act()}>${icon(name)}</button>`;
  }

  private renderForm(): TemplateResult {
    const isNew = this.editing === undefined;
    const label = isNew ? 'New quick reply' : 'New wording';
    return html`<form class="row" @submit=${this.submit}>
      <input aria-label=${label} placeholder=${label} required autocomplete="off" autocapitalize="off" ?readonly=${this.saving} />
      <button>${isNew ? 'Add' : 'Save'}</button>
      ${isNew ? nothing : html`<button type="button" class="quiet" @click=${this.clearForm}>Cancel</button>`}
    </form>`;
  }

  private startEditing(text: string): void {
    this.editing = text;
    this.field.value = text;
    this.field.focus();
  }

  private clearForm(): void {
    this.editing = undefined;
    this.fault = '';
    this.field.value = '';
  }

  private async submit(event: Event): Promise<void> {
    event.preventDefault();
    if (this.saving) return;
    const { editing } = this;
    const { value } = this.field;
    // If another device has removed the old wording meanwhile, the new one is added.
    const write: ListEdit = (list) =>
      list.some((text) => text === editing)
        ? list.map((text) => (text === editing ? value : text))
        : [...list, value];
    if (await this.save(write)) this.clearForm();
  }

  private async move(text: string, step: 1 | -1): Promise<void> {
    await this.save((list) => moved(list, text, step));
    await this.updateComplete;
    const row = this.renderRoot.querySelectorAll('li')[quickReplies.texts.indexOf(text)];
    row?.querySelector<HTMLElement>(step < 0 ? '.up' : '.down')?.focus();
  }

  private async save(change: ListEdit): Promise<boolean> {
    this.saving = true;
    this.fault = await quickReplies.edit(change).then(
      () => '',
      (error: unknown) => `Not saved. ${messageOf(error).replace(/^Quick reply \d+/, 'It')}`,
    );
    this.saving = false;
    return this.fault === '';
  }

  static override styles = [
    baseStyles,
    css`
      li.row { gap: 0; min-height: calc(var(--tap) + 4px); padding: 2px 4px 2px 14px; border-bottom: 1px solid var(--border); }
      li p { padding-block: 6px; overflow-wrap: anywhere; }
      .stack { padding: 12px 14px; }
      form button { flex: none; }
      [aria-disabled='true'] { opacity: 0.5; cursor: default; }
    `,
  ];
}

function moved(list: readonly string[], text: string, step: number): string[] {
  const from = list.indexOf(text);
  const others = list.filter((other) => other !== text);
  if (from >= 0) others.splice(Math.max(0, from + step), 0, text);
  return others;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-quick-reply-settings': QuickReplySettings;
  }
}
