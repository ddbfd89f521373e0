import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { Pane } from '../src/protocol/pane.ts';
import { type Answer, type AnswerDraft, answerInWords } from './answer.ts';
import { baseStyles } from './base-styles.ts';
import './bk-answer-form.ts';
import './bk-context.ts';
import './bk-desk-draft.ts';
import type { DraftOrigin } from './bk-desk-draft.ts';
import { emit } from './emit.ts';
import { type Fate, fateWords } from './fate.ts';
import { icon } from './icons.ts';
import { paneHeading, paneHeadingStyles } from './pane-heading.ts';
import { labelOf, revealHidden } from './pane-words.ts';
import { PressHold } from './press-hold.ts';
import { TapGuard } from './tap-guard.ts';

const TYPED_WORDS: Record<string, string> = {
  unknown: 'may have been typed, but',
  incomplete: 'was stopped midway, and',
};

/**
 * An open question and the means to answer it. It sends and stores nothing: its owner handles
 * `bk-answer` and `bk-draft`. Both name the pane as it was drawn, which may be older than `pane`.
 * Its children are shown below the answers, that of the slot `rule` first.
 */
@customElement('bk-question-card')
export class QuestionCard extends LitElement {
  @property({ attribute: false }) pane!: Pane;
  @property({ attribute: false }) draft: AnswerDraft | undefined;
  /** Of this device's latest answer to this question. */
  @property({ attribute: false }) fate: Fate | undefined;
  /** That answer in words, while it waits in an outbox. */
  @property() queuedWords: string | undefined;
  /** Offers "Take back" for it, which sends `bk-withdraw`. */
  @property({ type: Boolean }) withdrawable = false;
  /** Where it can be reviewed. */
  @property() outboxHref: string | undefined;
  /** What Resend would send. Without it, Resend asks for the answer again. */
  @property({ attribute: false }) lastAnswer: Answer | undefined;
  /** Whose the unsent text in the pane is. */
  @property() draftOrigin: DraftOrigin = 'desk';
  /** Why this device cannot answer, if it cannot. */
  @property() blocked: string | undefined;
  /** Where the pane is shown. */
  @property() href: string | undefined;
  /** Where the pane's log can be read, for a question of which a part is hidden. */
  @property() logHref: string | undefined;
  /** Where keys can be pressed, for a pause that has no Cancel. Without it, no key is offered. */
  @property() keysHref: string | undefined;
  /** For a place that already says which pane this is. Short of room, the context gives way. */
  @property({ type: Boolean, reflect: true }) bare = false;
  /** Offers "Wrong?", which sends `bk-explain`. */
  @property({ type: Boolean }) explainable = false;
  /** The text at the desk that the person chose to replace. */
  @state() private overriding: string | undefined;
  /** The `reply_id` of the answer without effect that the person chose to replace. */
  @state() private replacing: string | undefined;

  private readonly hold = new PressHold(this);
  private readonly guard = new TapGuard(
    this,
    () => this.pane.prompt_id,
    () => this.renderRoot.querySelector('bk-answer-form'),
  );

  private get sending(): boolean {
    return this.fate?.state === 'sending';
  }

  private get queued(): boolean {
    return this.fate?.state === 'queued' || this.fate?.state === 'held';
  }

  private get disabled(): boolean {
    const answered = this.fate?.state === 'confirmed';
    return this.guard.settling || this.sending || this.queued || answered || this.blocked !== undefined;
  }

  protected override shouldUpdate(): boolean {
    return !this.hold.pressed;
  }

  protected override render(): TemplateResult {
    const { pane } = this;
    return html`<article class="stack" aria-label="Question from ${labelOf(pane)}" aria-busy=${this.sending}>
      ${this.bare ? nothing : paneHeading(pane, this.href)} ${keyed(pane.prompt_id, this.renderQuestion(pane))}
      <slot name="rule"></slot><slot></slot>
    </article>`;
  }

  private renderQuestion(pane: Pane): TemplateResult {
    const spent = pane.answered !== undefined && pane.answered.reply_id !== this.replacing;
    const hidesText = pane.partial && (pane.context || !pane.reveal);
    return html`
      ${pane.step ? html`<p class="note">${revealHidden(pane.step)}</p>` : nothing}
      <div class="asks">
        ${this.explainable ? html`<button class="quiet wrong" @click=${() => emit(this, 'bk-explain', pane)}>Wrong?</button>` : nothing}
        <p class="prompt" tabindex=${this.bare ? 0 : nothing}>${revealHidden(pane.prompt || 'The program is waiting for an answer.')}</p>
      </div>
      ${pane.context ? html`<bk-context .text=${pane.context} ?scrolls=${this.bare}></bk-context>` : nothing}
      ${hidesText ? this.renderWarning('Part of this is hidden on the screen.', link(this.logHref, 'Read the log')) : nothing}
      ${pane.draft ? this.renderDeskDraft(pane, this.disabled || spent) : nothing}
      ${pane.reveal ? this.renderMore(pane, pane.reveal.label, spent) : nothing}
      <bk-answer-form .pane=${pane} .draft=${this.draft} ?disabled=${this.disabled || spent} ?sending=${this.sending || this.queued}
        ?hidden=${this.bare && this.queued}
        @bk-form-answer=${(event: CustomEvent<Answer>) => this.answer(pane, event.detail)}
        @bk-form-draft=${(event: CustomEvent<AnswerDraft>) => emit(this, 'bk-draft', { pane, draft: event.detail })}
      ></bk-answer-form>
      ${pane.pause?.cancel === false ? this.renderWayOut() : nothing}
      ${spent && !this.sending && !this.queued && !this.blocked ? this.renderResend(pane) : this.renderFate()}
    `;
  }

  /** It stands above the options, since below a long list it would be out of sight itself. */
  private renderMore(pane: Pane, label: string, spent: boolean): TemplateResult {
    const show = () => {
      const form = this.renderRoot.querySelector('bk-answer-form');
      // Keys alone would scroll away from ticks that only this card knows.
      if (pane.multi && form) this.answer(pane, { ...form.tickedAnswer(), scroll: true });
      else emit(this, 'bk-reveal', pane);
    };
    const disabled = this.disabled || (pane.multi === true && spent);
    return html`<div class="row">
      <p class="grow note">Not all is in sight. ${pane.multi ? 'Ticks out of sight stay ticked.' : nothing}</p>
      ${pane.multi || this.keysHref ? html`<button class="more" ?disabled=${disabled} @click=${show}>${label}</button>` : nothing}
    </div>`;
  }

  private renderDeskDraft(pane: Pane, disabled: boolean): TemplateResult {
    const takesText = pane.input_type === 'text';
    const replace = ({ detail }: CustomEvent<string>) => {
      const written = takesText ? this.draft?.text : undefined;
      this.overriding = !written && this.overriding === detail ? undefined : detail;
      if (written) this.answer(pane, { type: 'text', value: written });
    };
    const send = ({ detail }: CustomEvent<string>) => {
      this.overriding = undefined;
      this.answer(pane, { type: 'text', value: detail });
    };
    return html`<bk-desk-draft .text=${pane.draft ?? ''} .origin=${this.draftOrigin} ?sendable=${takesText} ?disabled=${disabled}
      ?replacing=${this.overriding === pane.draft} @bk-send-draft=${send} @bk-replace-draft=${replace}></bk-desk-draft>`;
  }

  private renderWarning(text: string, remedy: TemplateResult | typeof nothing): TemplateResult {
    return html`<p class="row note warn">${icon('alert')}<span>${text} ${remedy}</span></p>`;
  }

  private renderWayOut(): TemplateResult | typeof nothing {
    if (!this.keysHref) return nothing;
    return html`<p class="note">To stop the program, press Ctrl-C in ${link(this.keysHref, 'the key bar')}.</p>`;
  }

  private renderFate(): TemplateResult | typeof nothing {
    if (this.blocked) return html`<p class="note">${this.blocked}</p>`;
    if (!this.fate) return nothing;
    const { label, detail, tone } = fateWords('answer', this.fate);
    if (!this.queued) return html`<p class="note"><strong class=${tone}>${label}</strong> ${detail}</p>`;
    const withdraw = html`<button ?disabled=${this.guard.settling} @click=${() => emit(this, 'bk-withdraw', this.pane)}>Take back</button>`;
    return html`<div class="row queued">
      <p class="grow note">
        <strong class=${tone}>${label}</strong> <q>${this.queuedWords}</q><br />${detail} ${link(this.outboxHref, 'Outbox')}
      </p>
      ${this.withdrawable ? withdraw : nothing}
    </div>`;
  }

  private renderResend(pane: Pane): TemplateResult {
    const { lastAnswer, disabled } = this;
    const { label } = fateWords('answer', { state: pane.answered?.state ?? 'unknown' });
    const what = lastAnswer
      ? `“${answerInWords(pane, lastAnswer)}”`
      : `An answer from ${pane.answered?.device}`;
    const outcome = TYPED_WORDS[pane.answered?.state ?? 'unknown'] ?? 'was typed, but';
    const reopen = () => {
      this.replacing = pane.answered?.reply_id;
    };
    const resend = lastAnswer ? () => this.answer(pane, lastAnswer) : reopen;
    return html`
      <p class="note"><strong class="warn">${label}.</strong> ${what} ${outcome} the question still stands.</p>
      <div class="actions">
        <button ?disabled=${disabled} @click=${resend}>Resend</button>
        ${lastAnswer ? html`<button class="quiet" ?disabled=${disabled} @click=${reopen}>Change the answer</button>` : nothing}
      </div>
    `;
  }

  private answer(pane: Pane, answer: Answer): void {
    // Asked again here: while a finger is down, the buttons are not redrawn as disabled.
    if (this.disabled) return;
    const replaces = pane.draft && pane.draft === this.overriding ? { replace_draft: pane.draft } : {};
    emit(this, 'bk-answer', {
      pane,
      answer: { ...answer, ...replaces, ...(pane.answered && { resend: true }) },
    });
  }

  static override styles = [
    baseStyles,
    paneHeadingStyles,
    css`
      :host(:not([bare])) {
        padding: 8px 14px 14px;
        border: 1px solid color-mix(in srgb, var(--waiting-fill) 38%, var(--border));
        border-radius: var(--radius-l);
        background: var(--surface);
      }
      .prompt { font-size: var(--size-l); font-weight: 600; line-height: 1.35; white-space: pre-wrap; overflow-wrap: anywhere; }
      ::slotted(bk-desk-buttons) { margin: -6px 0 -10px -10px; }
      q { color: var(--text); }
      button.more, .queued button { flex: none; font-size: var(--size-s); }
      /* It takes room from the first line alone, so that a long name is not broken. */
      button.wrong { position: relative; float: right; margin: -11px -8px -11px 0; padding: 0 8px; font-size: var(--size-s); font-weight: 400; }
      /* The padding leaves room for focus rings. */
      :host([bare]) { display: flex; flex-direction: column; gap: 10px; min-height: 72px; margin: -4px; padding: 4px; overflow-y: auto; scroll-padding: 4px; }
      :host([bare]) article { display: contents; }
      :host([bare]) article > * { flex: none; }
      :host([bare]) .prompt { max-height: 8.8em; overflow-y: auto; font-size: var(--size-m); }
      :host([bare]) article > bk-context { flex: 0 1 auto; min-height: 42px; }
    `,
  ];
}

function link(href: string | undefined, words: string): TemplateResult | typeof nothing {
  return href ? html`<a href=${href}>${words}</a>` : nothing;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-question-card': QuestionCard;
  }
  interface HTMLElementEventMap {
    'bk-answer': CustomEvent<{ pane: Pane; answer: Answer }>;
    'bk-explain': CustomEvent<Pane>;
    'bk-reveal': CustomEvent<Pane>;
    'bk-withdraw': CustomEvent<Pane>;
    'bk-draft': CustomEvent<{ pane: Pane; draft: AnswerDraft }>;
  }
}
