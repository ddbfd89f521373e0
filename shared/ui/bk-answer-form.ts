import { html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import type { OptionDetail, Pane } from '../src/protocol/pane.ts';
import { type Answer, type AnswerDraft, yesWord } from './answer.ts';
import { answerFormStyles } from './answer-form-styles.ts';
import { baseStyles } from './base-styles.ts';
import './bk-reply-field.ts';
import type { ReplyField } from './bk-reply-field.ts';
import { emit } from './emit.ts';
import { icon } from './icons.ts';
import { revealHidden } from './pane-words.ts';

const MOST_ROWS = 3;
const FEW_LETTERS = 2;
const SHORT_WORD = 12;
/** A longer label is set smaller, or it would push the last option off a phone's screen. */
const LONG_LABEL = 40;

interface Option extends OptionDetail {
  readonly number: number;
  readonly label: string;
}

/** The controls of one question. The card makes a new form for each, so nothing carries over. */
@customElement('bk-answer-form')
export class AnswerForm extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @property({ attribute: false }) draft: AnswerDraft | undefined;
  @property({ type: Boolean }) disabled = false;
  @property({ type: Boolean }) sending = false;
  /** The option whose field was opened. */
  @state() private opened: number | undefined;
  @query('bk-reply-field') private field?: ReplyField;

  private get options(): Option[] {
    const { options = [], option_details: details } = this.pane;
    return options.map((label, index) => ({
      ...details?.[index],
      label: revealHidden(label),
      number: index + 1,
    }));
  }

  private get text(): string {
    return this.draft?.text ?? '';
  }

  protected override willUpdate(): void {
    this.opened ??= this.draft?.option;
  }

  protected override render(): TemplateResult {
    if (this.pane.input_type === 'confirm') return this.renderConfirm();
    if (this.pane.input_type === 'choice') return this.pane.multi ? this.renderMulti() : this.renderChoice();
    return this.pane.secret ? this.renderSecret() : this.renderText();
  }

  private renderConfirm(): TemplateResult {
    const confirm = (value: boolean) => () => this.answer({ type: 'confirm', value });
    const cancel = html`<button class="grow refuses" data-key="2" ?disabled=${this.disabled} @click=${confirm(false)}>Cancel</button>`;
    return html`<div class="row">
      <button class="grow primary" data-key="1" ?disabled=${this.disabled} @click=${confirm(true)}>${yesWord(this.pane)}</button>
      ${this.pane.pause?.cancel === false ? nothing : cancel}
    </div>`;
  }

  private renderText(): TemplateResult {
    return html`<bk-reply-field label="Your answer" placeholder="Your answer" allowEmpty
      .value=${this.text} ?disabled=${this.disabled} ?locked=${this.sending}
      @bk-edit=${(event: CustomEvent<string>) => this.edit({ text: event.detail })}
      @bk-send=${(event: CustomEvent<string>) => this.answer({ type: 'text', value: event.detail })}
    ></bk-reply-field>`;
  }

  /** The field alone holds a secret, and only until it is sent. */
  private renderSecret(): TemplateResult {
    const send = (event: CustomEvent<string>) => {
      this.answer({ type: 'text', value: event.detail });
      if (this.field) this.field.value = '';
    };
    return html`<bk-reply-field kind="secret" label="Your secret answer" placeholder="Hidden, and never stored"
      allowEmpty ?disabled=${this.disabled} ?locked=${this.sending} @bk-send=${send}></bk-reply-field>`;
  }

  private renderChoice(): TemplateResult {
    const { options } = this;
    // Only a request for permission has a plain "yes". Among equal choices none is urged.
    const plain = options.filter((option) => !option.refuses && !option.lasting && !option.needs_text);
    const primary = plain.length === 1 && options.some((option) => option.refuses) ? plain[0] : undefined;
    return html`<div class="options ${layoutOf(options)}">
      ${options.map((option) => this.renderOption(option, option === primary))}
    </div>`;
  }

  private renderOption(option: Option, primary: boolean): TemplateResult {
    const { number, label, needs_text: needsText } = option;
    const open = this.opened === number;
    const choose = () => this.answer({ type: 'choice', value: number, ...this.textFor(open) });
    const openField = () => this.openField(number);
    const look = primary ? 'primary' : lookOf(option);
    return html`
      <div class="line">
        <button class="option grow ${look}" data-key=${number} aria-label=${label} aria-describedby="about-${number} tag-${number}"
          aria-expanded=${needsText ? open : nothing} ?disabled=${this.disabled}
          @click=${needsText ? openField : choose}>
          ${optionWords(option)} ${needsText ? icon('edit') : nothing}
        </button>
        ${option.takes_text && !needsText ? this.renderOpener(option, open) : nothing}
      </div>
      ${open ? this.renderOptionField(option, choose) : nothing}
    `;
  }

  private renderOpener(option: Option, open: boolean): TemplateResult {
    const label = option.refuses ? 'Do this instead' : fieldLabel(option);
    return html`<button class=${option.refuses ? 'instead' : 'square'} aria-label=${label} title=${fieldLabel(option)}
      aria-expanded=${open} ?disabled=${this.disabled} @click=${() => this.openField(option.number)}>
      ${option.refuses ? `${label}…` : icon('edit')}</button>`;
  }

  /** A multi-select's answer as it stands. */
  tickedAnswer(): Answer {
    const { ticked, wordy } = this.selection();
    return { type: 'choice', value: [...ticked], ...this.textFor(wordy !== undefined) };
  }

  private selection(): { ticked: readonly number[]; wordy: Option | undefined } {
    const { options } = this;
    const preset = options.filter((option) => option.checked || option.number === this.opened);
    const ticked = this.draft?.ticked ?? preset.map((option) => option.number);
    const wordy = options.find(
      (option) => ticked.includes(option.number) && (option.takes_text || option.needs_text),
    );
    return { ticked, wordy };
  }

  private renderMulti(): TemplateResult {
    const { options } = this;
    const { ticked, wordy } = this.selection();
    const send = () => this.answer(this.tickedAnswer());
    const toggle = (number: number) => () => {
      const next = ticked.includes(number) ? ticked.filter((other) => other !== number) : [...ticked, number];
      this.edit({ ...this.draft, text: this.text, ticked: next.toSorted((a, b) => a - b) });
    };
    return html`
      <div class="options ${layoutOf(options)}">${options.map(
        (option) => html`<label class="button option ${lookOf(option)}" data-key=${option.number}>
          <input type="checkbox" aria-label=${option.label} aria-describedby="about-${option.number}"
            .checked=${ticked.includes(option.number)} ?disabled=${this.disabled} @change=${toggle(option.number)} />
          ${optionWords(option)}
        </label>`,
      )}</div>
      ${
        wordy
          ? this.renderOptionField(wordy, send)
          : html`<button class="primary" ?disabled=${this.disabled} @click=${send}>Send</button>`
      }
    `;
  }

  private renderOptionField(option: Option, send: () => void): TemplateResult {
    return html`<bk-reply-field kind="prose" label=${fieldLabel(option)} placeholder=${fieldLabel(option)}
      .value=${this.text} ?allowEmpty=${!option.needs_text} ?disabled=${this.disabled} ?locked=${this.sending}
      @bk-edit=${(event: CustomEvent<string>) => this.edit({ text: event.detail, option: option.number })}
      @bk-send=${send}></bk-reply-field>`;
  }

  private async openField(number: number): Promise<void> {
    this.opened = number;
    await this.updateComplete;
    await this.field?.focus();
  }

  private textFor(fieldIsOpen: boolean): Pick<Answer, 'text'> {
    const text = fieldIsOpen ? (this.field?.value ?? '') : '';
    return text.trim() ? { text } : {};
  }

  private edit(draft: AnswerDraft): void {
    const ticked = draft.ticked ?? this.draft?.ticked;
    this.draft = ticked ? { ...draft, ticked } : draft;
    emit(this, 'bk-form-draft', this.draft);
  }

  private answer(answer: Answer): void {
    emit(this, 'bk-form-answer', answer);
  }

  static override styles = [baseStyles, answerFormStyles];
}

/** Many short options share rows, so that all of them are in sight. */
function layoutOf(options: readonly Option[]): 'rows' | 'letters' | 'words' {
  const needsRow = (option: Option) => option.description || option.takes_text || option.needs_text;
  const longest = Math.max(...options.map(({ label }) => label.length));
  if (options.length <= MOST_ROWS || longest > SHORT_WORD || options.some(needsRow)) return 'rows';
  return longest <= FEW_LETTERS ? 'letters' : 'words';
}

function lookOf({ lasting, refuses }: Option): string {
  if (lasting) return 'lasting';
  return refuses ? 'refuses' : '';
}

function fieldLabel({ refuses, needs_text: needsText, label }: Option): string {
  if (refuses) return 'Say what to do instead';
  return needsText ? 'Your answer' : `Add a note to “${label}”`;
}

function optionWords({ number, label, description, lasting }: Option): TemplateResult {
  return html`
    <span class="grow ${label.length > LONG_LABEL ? 'long' : ''}">${label}<span class="about" id="about-${number}">${description}</span></span>
    <span class="tag" id="tag-${number}" ?hidden=${!lasting}>${lasting ? html`${icon('lasting')} Lasting` : nothing}</span>
  `;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-answer-form': AnswerForm;
  }
  interface HTMLElementEventMap {
    'bk-form-answer': CustomEvent<Answer>;
    'bk-form-draft': CustomEvent<AnswerDraft>;
  }
}
