import { amend, approve } from '@beckon/shared/outbox/changes';
import { composeAnswer } from '@beckon/shared/outbox/compose';
import { type Entries, isWaiting, type OutboxEntry } from '@beckon/shared/outbox/entry';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Answer, AnswerDraft } from '@beckon/shared/ui/answer';
import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-answer-form';
import '@beckon/shared/ui/bk-reply-field';
import { fateWords } from '@beckon/shared/ui/fate';
import { replyStyles, replyWords, side } from '@beckon/shared/ui/reply-words';
import { draftKey, withoutPictures } from '@beckon/shared/ui/state/drafts';
import { TapGuard } from '@beckon/shared/ui/tap-guard';
import { clockTime } from '@beckon/shared/ui/times';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { abilities, drafts, follow, live, replies } from '../data/index.ts';
import { paneHref } from '../router.ts';
import { toasts } from '../toasts.ts';
import { confirmed } from './bk-dialog.ts';
import { fateOf } from './queued-fate.ts';

/** A reply that has not gone yet, and what can be done with it. */
@customElement('bk-outbox-entry')
export class OutboxEntryCard extends LitElement {
  @property({ attribute: false }) entry!: OutboxEntry;
  /** An empty text is no draft, so only this tells it from a message that has not been touched. */
  private isErased = false;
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

  /** It stays held, and as it was, until Send or Cancel. The new wording is a draft meanwhile. */
  private renderEditor(): TemplateResult {
    const { entry, asking } = this;
    const cancel = html`<div class="actions"><button class="quiet" @click=${this.cancelEdit}>Cancel the edit</button></div>`;
    if (asking) {
      return html`${replyWords(entry)}
        <bk-answer-form .pane=${asking} .draft=${drafts.answer(asking)}
          @bk-form-draft=${({ detail }: CustomEvent<AnswerDraft>) => drafts.writeAnswer(asking, detail)}
          @bk-form-answer=${({ detail }: CustomEvent<Answer>) => this.answerAnew(asking, detail)}></bk-answer-form>
        ${cancel}`;
    }
    if (entry.question) return html`${replyWords(entry)} ${cancel}`;
    const untouched = this.isErased ? '' : withoutPictures(entry.words, entry.pictures);
    const write = ({ detail }: CustomEvent<string>) => {
      this.isErased = detail === '';
      drafts.writeEdit(entry, detail);
    };
    return html`<bk-reply-field kind="prose" label="Queued message" ?allowEmpty=${!!entry.pictures?.length}
        .value=${drafts.get(draftKey(entry.uid, entry.id))?.text ?? untouched}
        @bk-edit=${write} @bk-send=${({ detail }: CustomEvent<string>) => this.reword(detail)}></bk-reply-field>
      ${cancel}`;
  }

  private cancelEdit(): Promise<void> {
    const { entry } = this;
    drafts.writeEdit(entry, '');
    if (entry.question) drafts.takeBack(entry);
    return replies.change((entries) => amend(entries, entry.id, { terms: { editing: false } }));
  }

  private async send(): Promise<void> {
    if (live.isDown) toasts.show({ label: 'Queued', detail: 'It goes when the link is back.', tone: 'warn' });
    await replies.change((entries) => approve(entries, this.entry.id, { alone: true }));
  }

  /** It keeps its place, its terms and its `reply_id`, so that two wordings can never both be typed. */
  private reword(typed: string): Promise<void> {
    const { entry } = this;
    const { id, pictures = [] } = entry;
    const text = [typed, ...pictures.map(({ path }) => path)].filter(Boolean).join('\n');
    return this.changeUntried((entries) => {
      const { reply } = entries.get(id) ?? {};
      if (reply?.action !== 'message') return;
      // A leading "!" was confirmed for the old words only.
      const request = {
        ...reply.request,
        text,
        shell: text === entry.text ? reply.request.shell : undefined,
      };
      amend(entries, id, { text, words: text, reply: { ...reply, request } });
      approve(entries, id);
      drafts.writeEdit(entry, '');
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
    this.isErased = false;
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
