import type { OutboxEntry, Question } from '@beckon/shared/outbox/entry';
import '@beckon/shared/ui/bk-context';
import type { Fate } from '@beckon/shared/ui/fate';
import { css, html, nothing, type TemplateResult } from 'lit';
import { abilities, live, replies } from '../data/index.ts';

/** A reply's fate, with what a queued one is waiting for on this device. */
export function fateOf({ id, fate, tried, terms }: OutboxEntry): Fate {
  if (fate.state !== 'queued') return fate;
  const isSaved = replies.store.isSaved(id);
  const link = live.link === 'login' ? 'once you have signed in again' : 'when the link is back';
  const when = `It goes ${link}${terms?.whenFree ? ' and the agent is free' : ''}.`;
  const needsApp = !abilities.sendsWhenClosed || terms?.whenFree;
  const sentences = [
    tried && 'It may have arrived, and is never typed twice.',
    fate.reason ?? when,
    isSaved
      ? needsApp && 'Beckon must be open to send it.'
      : 'This browser could not store it: keep this page open.',
  ];
  return { ...fate, reason: sentences.filter(Boolean).join(' ') };
}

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
