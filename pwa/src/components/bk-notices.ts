import { baseStyles } from '@beckon/shared/ui/base-styles';
import '@beckon/shared/ui/bk-context';
import { fateWords } from '@beckon/shared/ui/fate';
import { noticeShifts } from '@beckon/shared/ui/tap-guard';
import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { copy } from '../clipboard.ts';
import { asksForText, type Draft, draftKey, wholeText } from '../data/drafts.ts';
import { drafts, follow, live, preferences, replies } from '../data/index.ts';
import { isOpen, needsAttention, type Question, type SentReply } from '../data/sent-reply.ts';
import { paneHref } from '../router.ts';

/** Replies that did not end well and drafts whose target has gone. Each stays until it is dealt with. */
@customElement('bk-notices')
export class Notices extends LitElement {
  /** Only this pane's; every pane's when empty. */
  @property() uid = '';
  /** One line that opens, for where a question needs the room. */
  @property({ type: Boolean, reflect: true }) folded = false;

  constructor() {
    super();
    follow(this, live, replies, drafts);
  }

  protected override render(): TemplateResult {
    const mine = ({ uid }: { uid: string }) => !this.uid || uid === this.uid;
    const sent = replies.all().filter((reply) => reply.action !== 'keys' && mine(reply));
    const troubled = sent.filter((reply) => needsAttention(reply) && !isToldByCard(reply));
    const spokenFor = sent
      .filter((reply) => reply.text && (isOpen(reply) || needsAttention(reply)))
      .map(keyOf);
    const stranded = live.loaded ? drafts.stranded(live.panes) : [];
    const kept = stranded.filter(([key, draft]) => mine(draft) && !spokenFor.includes(key));
    const strandedKeys = stranded.map(([key]) => key);
    const notices = html`
      ${troubled.map((reply) => this.renderReply(reply, strandedKeys.includes(keyOf(reply))))}
      ${kept.map(([key, draft]) => this.renderDraft(key, draft))}
    `;
    const labels = [
      ...troubled.map(({ action, fate }) => fateWords(action, fate).label),
      ...kept.map(() => 'Draft kept'),
    ];
    if (!this.folded || labels.length === 0) return notices;
    return html`<details>
      <summary class="clip warn">${labels.join(' · ')}</summary>
      <div class="stack">${notices}</div>
    </details>`;
  }

  protected override updated(): void {
    this.hidden = this.renderRoot.childElementCount === 0;
    noticeShifts();
  }

  private renderReply(sent: SentReply, stranded: boolean): TemplateResult {
    const { label, detail, tone } = fateWords(sent.action, sent.fate);
    const { text, question, replacedBy } = sent;
    return html`<article class="stack ${tone}-edge" aria-label="${label}: ${sent.paneLabel}">
      <p><strong class=${tone}>${label}</strong> · <a href=${paneHref(sent.uid)}>${sent.paneLabel}</a><br /><span class="why">${detail}</span></p>
      ${
        question && replacedBy !== undefined
          ? html`<div class="sides">${side('You answered', question)} ${side('Asked instead', replacedBy)}</div>`
          : nothing
      }
      <p class="words"><span class="note">Your ${sent.action === 'answer' ? 'answer' : 'reply'}:</span> ${sent.words}</p>
      <div class="actions">
        ${text && stranded ? this.renderRescue(keyOf(sent), sent.uid, text, sent.id) : nothing}
        ${
          isOpen(sent)
            ? html`<button @click=${() => live.reconnect()}>Ask now</button>`
            : html`<button class="quiet" @click=${() => replies.delete(sent.id)}>Dismiss</button>`
        }
      </div>
    </article>`;
  }

  private renderDraft(key: string, draft: Draft): TemplateResult {
    const { uid, paneLabel, promptId, prompt, replaced } = draft;
    const text = wholeText(draft);
    const question = prompt ? `“${prompt}”` : 'a question';
    const gone = promptId
      ? `You wrote this for ${question}, which is no longer open.`
      : 'Its agent has gone.';
    const why = replaced ? 'This stood unsent in the pane, and you replaced it.' : gone;
    return html`<article class="stack" aria-label="Draft kept: ${paneLabel}">
      <p><strong>Draft kept</strong> · ${paneLabel}<br /><span class="note">${why}</span></p>
      <p class="inset">${text}</p>
      <div class="actions">
        ${this.renderRescue(key, uid, text)}
        <button class="quiet" @click=${() => drafts.delete(key)}>Discard</button>
      </div>
    </article>`;
  }

  private renderRescue(key: string, uid: string, text: string, replyId?: string): TemplateResult {
    const pane = live.panes.get(uid);
    const copyButton = html`<button @click=${() => copy(text, 'Your text')}>Copy</button>`;
    if (!pane || pane.status === 'exited' || !(asksForText(pane) || pane.agent)) return copyButton;
    const use = () => {
      drafts.move(key, text, pane);
      if (replyId) replies.delete(replyId);
      if (!asksForText(pane)) preferences.choose('target', uid);
    };
    const label = asksForText(pane) ? 'Use for the new question' : 'Use as a message';
    return html`<button @click=${use}>${label}</button> ${copyButton}`;
  }

  static override styles = [
    baseStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
      article { padding: 12px 14px; border: 1px solid var(--border-strong); border-radius: var(--radius-l); background: var(--surface); overflow-wrap: anywhere; }
      summary { font-size: var(--size-s); font-weight: 600; line-height: var(--tap); cursor: pointer; outline-offset: -2px; }
      .bad-edge { border-color: color-mix(in srgb, var(--error) 55%, transparent); }
      .sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 8px; }
      .sides .stack { align-content: start; gap: 4px; padding: 8px 10px; border-radius: var(--radius); background: var(--raised); font-size: var(--size-s); }
      .sides bk-context { margin: 2px -6px; }
      h2 { font-weight: 600; }
      .why, .actions { font-size: var(--size-s); }
      .actions button { padding: 0 10px; }
      .words { white-space: pre-wrap; }
    `,
  ];
}

function keyOf(sent: SentReply): string {
  return draftKey(sent.uid, sent.question?.prompt_id);
}

/** While its question stands, an answer's fate is on the card. */
function isToldByCard({ uid, question }: SentReply): boolean {
  return question !== undefined && live.panes.get(uid)?.prompt_id === question.prompt_id;
}

function side(title: string, question: Question | null): TemplateResult {
  return html`<div class="stack">
    <h2 class="note">${title}</h2>
    <p>${question ? question.prompt : 'Nothing.'}</p>
    ${question?.context ? html`<bk-context .text=${question.context}></bk-context>` : nothing}
    ${question?.options ? html`<p class="note">${question.options.join(' / ')}</p>` : nothing}
  </div>`;
}

declare global {
  interface HTMLElementTagNameMap {
    'bk-notices': Notices;
  }
}
