import { amend, approve } from '@beckon/shared/outbox/changes';
import { composeAnswer } from '@beckon/shared/outbox/compose';
import { type Entries, isWaiting, type OutboxEntry } from '@beckon/shared/outbox/entry';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Answer, AnswerDraft } from '@beckon/shared/ui/answer';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-answer-form';
import '@beckon/shared/ui/bk-reply-field';
import { fateWords } from '@beckon/shared/ui/fate';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { draftKey, withoutPictures } from '../data/drafts.ts';
import { abilities, drafts, follow, live, replies } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { clockTime } from '../times.ts';
import { toasts } from '../toasts.ts';
import { confirmed } from './bk-dialog.ts';
import { fateOf, replyStyles, replyWords, side } from './reply-words.ts';

/** A reply that has not gone yet, and what can be done with it. */
@customElement('bk-outbox-entry')
export class OutboxEntryCard extends LitElement {
  @property({ attribute: false }) entry!: OutboxEntry;
  /** The edit under way. The stored copy follows it. */
  private typed: string | undefined;
  private readonly guard = new TapGuard(
    this,
    () => this.entry.id,
    () => this,
  );

  constructor() {
    super();
    follow(this, abilities, live, drafts);
  }

  /** The pane, while it still asks what this answers. */
  private get asking(): Pane | undefined {
    const pane = live.panes.get(this.entry.uid);
    return pane?.prompt_id && pane.prompt_id === this.entry.question?.prompt_id ? pane : undefined;
  }

  protected override render(): TemplateResult {
    const { entry } = this;
    const { label, detail, tone } = fateWords(entry.action, fateOf(entry));
    const context = entry.terms?.whenFree ? undefined : (entry.question ?? entry.follows);
    return html`<article class="stack" aria-label="${label}: ${entry.paneLabel}">
      <p>
        <time class="note">${clockTime(entry.writtenAt)}</time>
        <strong class=${tone}>${label}</strong> · <a href=${paneHref(entry.uid)}>${entry.paneLabel}</a><br />
        <span class="why">${detail}</span>
      </p>
      ${context?.prompt ? side(entry.question ? 'Answers' : 'Written after', { ...context, options: undefined }) : nothing}
      ${entry.terms?.editing ? this.renderEditor() : html`${replyWords(entry)} ${this.renderActions()}`}
    </article>`;
  }

  private renderActions(): TemplateResult {
    const { id, tried, text, terms } = this.entry;
    const disabled = this.guard.settling || !isWaiting(this.entry);
    const isEditable = !tried && (this.entry.question ? this.asking !== undefined : text !== undefined);
    const edit = () => this.changeUntried((entries) => amend(entries, id, { terms: { editing: true } }));
    return html`<div class="actions">
      <button ?disabled=${disabled} @click=${this.send}>${terms?.whenFree ? 'Send now' : 'Send'}</button>
      ${isEditable ? html`<button ?disabled=${disabled} @click=${edit}>Edit</button>` : nothing}
      <button class="quiet" ?disabled=${disabled} @click=${this.discard}>Discard</button>
    </div>`;
  }

  /** It stays held until the edit has ended, also over a reload. */
  private renderEditor(): TemplateResult {
    const { entry, asking } = this;
    const stop = () => replies.change((entries) => amend(entries, entry.id, { terms: { editing: false } }));
    const done = html`<div class="actions"><button class="quiet" @click=${stop}>Stop editing</button></div>`;
    if (asking) {
      return html`${replyWords(entry)}
        <bk-answer-form .pane=${asking} .draft=${drafts.answer(asking)}
          @bk-form-draft=${({ detail }: CustomEvent<AnswerDraft>) => drafts.writeAnswer(asking, detail)}
          @bk-form-answer=${({ detail }: CustomEvent<Answer>) => this.answerAnew(asking, detail)}></bk-answer-form>
        ${done}`;
    }
    if (entry.question) return html`${replyWords(entry)} ${done}`;
    return html`<bk-reply-field kind="prose" label="Queued message" ?allowEmpty=${!!entry.pictures?.length}
        .value=${this.typed ?? withoutPictures(entry.words, entry.pictures)}
        @bk-edit=${({ detail }: CustomEvent<string>) => this.reword(detail)} @bk-send=${this.sendEdited}></bk-reply-field>
      ${done}`;
  }

  private async send(): Promise<void> {
    if (live.isDown) toasts.show({ label: 'Queued', detail: 'It goes when the link is back.', tone: 'warn' });
    await replies.change((entries) => approve(entries, this.entry.id, { alone: true }));
  }

  /** It keeps its place and its terms. */
  private sendEdited(): Promise<void> {
    return replies.change((entries) => approve(entries, this.entry.id));
  }

  /** The `reply_id` stays, so that two wordings can never both be typed. */
  private reword(typed: string): Promise<void> {
    const { id, pictures = [] } = this.entry;
    const text = [typed, ...pictures.map(({ path }) => path)].filter(Boolean).join('\n');
    this.typed = typed;
    return replies.store.change((entries) => {
      const { reply, tried } = entries.get(id) ?? {};
      if (reply?.action !== 'message' || tried || text.trim() === '') return;
      // A leading "!" was confirmed for the old words only.
      const request = { ...reply.request, text, shell: undefined };
      amend(entries, id, { text, words: text, reply: { ...reply, request } });
    });
  }

  private answerAnew(pane: Pane, answer: Answer): Promise<void> {
    const { id, paneLabel, reply: earlier } = this.entry;
    const { resend, replace_draft } = earlier?.action === 'answer' ? earlier.request : answer;
    const { reply, words, text } = composeAnswer(
      pane,
      paneLabel,
      { ...answer, resend, replace_draft },
      id,
    ).entry;
    return this.changeUntried((entries) => {
      amend(entries, id, { reply, words, text });
      approve(entries, id);
    });
  }

  /** Another tab or the worker may have sent it since it was drawn. */
  private changeUntried(edit: (entries: Entries) => void): Promise<void> {
    this.typed = undefined;
    return replies.change((entries) => {
      const now = entries.get(this.entry.id);
      if (now && isWaiting(now) && !now.tried) edit(entries);
      else toasts.show({ label: 'Too late', detail: 'It is on its way already.', tone: 'warn' });
    });
  }

  private async discard(): Promise<void> {
    const { id, uid, question, tried, words, text } = this.entry;
    const body = tried
      ? 'It may have arrived already. Beckon will stop trying, and not find out.'
      : 'It has not been sent.';
    const needsConfirming = tried || text;
    if (
      needsConfirming &&
      !(await confirmed({ title: 'Discard this reply?', body, code: words, action: 'Discard' }))
    )
      return;
    await replies.change((entries) => {
      const now = entries.get(id);
      if (!now || !isWaiting(now) || now.tried !== tried) {
        toasts.show({ label: 'Too late', detail: 'It went out meanwhile.', tone: 'warn' });
        return;
      }
      entries.delete(id);
      if (question) drafts.delete(draftKey(uid, question.prompt_id));
    });
  }

  static override styles = [
    baseStyles,
    replyStyles,
    css`
      time { float: right; margin-left: 8px; line-height: 22px; }
      .actions button { min-width: 64px; }
    `,
  ];
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-outbox-entry': OutboxEntryCard;
  }
}
