import { messageOf } from '@beckon/shared/client/errors';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { access } from '../data/index.ts';
import { projectDrafts, type Values } from './drafts.ts';

export type Choice = readonly [value: string, words: string];

interface FieldOptions {
  readonly hint?: unknown;
  readonly example?: string;
  readonly required?: boolean;
  readonly rows?: number;
  /** Offered, though any other value is taken too. */
  readonly suggestions?: readonly string[];
}

/** A form over something that the relay keeps. It fires `bk-close` once it is saved or given up. */
export abstract class DraftForm<Fields extends Values> extends LitElement {
  @state() private fault = '';
  @state() private isBusy = false;
  protected readonly saving = { action: 'Save', failure: 'Not saved' };

  protected abstract get draftKey(): string;
  protected abstract get saved(): Fields;
  protected abstract renderFields(): TemplateResult;
  protected abstract save(): Promise<unknown>;
  protected abstract renderRemoval(): unknown;

  /** Only these are sent, so that a save leaves the rest of the file as it is. */
  protected get edited(): Partial<Fields> {
    const { saved } = this;
    const entries = Object.entries(projectDrafts.get(this.draftKey) ?? {});
    return Object.fromEntries(entries.filter(([name, value]) => saved[name] !== value)) as Partial<Fields>;
  }

  protected get values(): Fields {
    return { ...this.saved, ...this.edited };
  }

  protected override render(): TemplateResult {
    const submit = (event: Event) => {
      event.preventDefault();
      void this.finish(this.saving.failure, () => this.save());
    };
    return html`<form @submit=${submit}>
      <fieldset ?disabled=${this.isBusy || Boolean(access.noFreeInput)}>
        ${this.renderFields()}
        ${this.fault ? html`<p class="note bad" role="alert">${this.fault}</p>` : nothing}
        <div class="actions" ?hidden=${Boolean(access.noFreeInput)}>
          <button class="primary">${this.saving.action}</button>
          <button type="button" @click=${this.close}>Cancel</button>
          <span class="grow"></span>${this.renderRemoval()}
        </div>
      </fieldset>
    </form>`;
  }

  protected async finish(failure: string, request: () => Promise<unknown>): Promise<void> {
    this.isBusy = true;
    this.fault = '';
    try {
      await request();
      this.close();
    } catch (error) {
      this.fault = `${failure}. ${messageOf(error)}`;
    }
    this.isBusy = false;
  }

  protected write(name: keyof Fields, value: string | boolean): void {
    projectDrafts.set(this.draftKey, { ...projectDrafts.get(this.draftKey), [name]: value });
    this.requestUpdate();
  }

  protected text(name: keyof Fields, label: string, options: FieldOptions = {}): TemplateResult {
    const { hint, required = false, rows, suggestions } = options;
    const example = options.example ? `e.g. ${options.example}` : '';
    const value = String(this.values[name]);
    const write = ({ target }: Event) => this.write(name, (target as HTMLInputElement).value);
    const listId = `known-${String(name)}`;
    const known =
      suggestions &&
      html`<datalist id=${listId}>${suggestions.map((one) => html`<option value=${one}></option>`)}</datalist>`;
    // A field of one line would drop the line ends of a script from the file.
    const control =
      rows || String(this.saved[name]).includes('\n')
        ? html`<textarea id=${name} rows=${rows ?? 3} placeholder=${example} ?required=${required} .value=${value} @input=${write}></textarea>`
        : html`<input id=${name} autocapitalize="off" autocomplete="off" autocorrect="off" spellcheck="false"
            list=${known ? listId : nothing} placeholder=${example} ?required=${required} .value=${value} @input=${write} />${known}`;
    return field(String(name), label, control, hint);
  }

  protected choice(name: keyof Fields, label: string, choices: readonly Choice[]): TemplateResult {
    const chosen = String(this.values[name]);
    const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
    const write = ({ target }: Event) => this.write(name, (target as HTMLSelectElement).value);
    const options = all.map(
      ([value, words]) => html`<option value=${value} .selected=${live(value === chosen)}>${words}</option>`,
    );
    return field(String(name), label, html`<select id=${name} @change=${write}>${options}</select>`);
  }

  protected tick(name: keyof Fields, label: string, hint?: unknown): TemplateResult {
    const isOn = this.values[name] === true;
    return html`<label class="row tick">
      <input type="checkbox" .checked=${live(isOn)} @change=${() => this.write(name, !isOn)} />
      <span class="grow">${label}<span class="note">${hint}</span></span>
    </label>`;
  }

  private close(): void {
    projectDrafts.delete(this.draftKey);
    this.dispatchEvent(new Event('bk-close'));
  }

  static override styles = [
    baseStyles,
    css`
      fieldset, .fields { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; min-width: 0; margin: 0; padding: 0; border: 0; }
      .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(240px, 1fr)); gap: 14px; align-items: start; }
      .field { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; }
      .field > :is(label, h4), summary { font-size: var(--size-s); font-weight: 600; }
      h4 { margin: 0; }
      summary { padding: 12px 0; cursor: pointer; }
      details { margin: -8px 0; }
      details[open] { margin-bottom: 0; }
      textarea { resize: vertical; }
      .tick { gap: 12px; min-height: var(--tap); cursor: pointer; }
      .tick .note { display: block; }
      .primary { min-width: 96px; }
    `,
  ];
}

function field(id: string, label: string, control: TemplateResult, hint?: unknown): TemplateResult {
  return html`<div class="field">
    <label for=${id}>${label}</label>${control}${hint ? html`<p class="note">${hint}</p>` : nothing}
  </div>`;
}

export function listOf(written: string): string[] {
  return written.split(',').flatMap((item) => item.trim() || []);
}
