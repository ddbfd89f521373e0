import { css, html, nothing, type TemplateResult } from 'lit';
import type { OutboxEntry, Question } from '../src/outbox/entry.ts';
import './bk-context.ts';

export function replyWords({ action, words }: OutboxEntry): TemplateResult {
  return html`<p class="words"><span class="note">Your ${action === 'answer' || action === 'message' ? action : 'reply'}:</span> ${words}</p>`;
}

/** What a reply was written for, beside what stood there when it arrived. */
export function sideBySide({ question, follows, replacedBy }: OutboxEntry): TemplateResult | typeof nothing {
  if (replacedBy === undefined) return nothing;
  return question
    ? html`<div class="sides">${side('You answered', question)} ${side('Asked instead', replacedBy)}</div>`
    : html`<div class="sides">${side('You wrote after', follows)} ${side('By then', replacedBy)}</div>`;
}

export function side(title: string, question: Question | null | undefined): TemplateResult {
  return html`<div class="stack side">
    <h2 class="note">${title}</h2>
    <p>${question?.prompt || 'Nothing.'}</p>
    ${question?.context ? html`<bk-context .text=${question.context}></bk-context>` : nothing}
    ${question?.options ? html`<p class="note">${question.options.join(' / ')}</p>` : nothing}
  </div>`;
}

export const replyStyles = css`
  article { padding: 12px 14px; border: 1px solid var(--border-strong); border-radius: var(--radius-l); background: var(--surface); overflow-wrap: anywhere; }
  .sides { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 8px; }
  .stack.side { align-content: start; gap: 4px; padding: 8px 10px; border-radius: var(--radius); background: var(--raised); font-size: var(--size-s); }
  .side bk-context { margin: 2px -6px; }
  h2 { font-weight: 600; }
  .why, .actions { font-size: var(--size-s); }
  .actions :is(button, .button) { padding: 0 10px; }
  .words { max-height: 40vh; overflow-y: auto; white-space: pre-wrap; }
`;
