// Replies that wait or did not end well, and drafts whose target has gone. Each stays until it is dealt with.

import { approve } from '@beckon/shared/outbox/changes';
import { isOpen, isWaiting, needsAttention, type OutboxEntry } from '@beckon/shared/outbox/entry';
import { fateWords } from '@beckon/shared/ui/fate';
import { isAgentAtHand } from '@beckon/shared/ui/pane-words';
import { replyWords, sideBySide } from '@beckon/shared/ui/reply-words';
import { asksForText, type Draft, whyKept } from '@beckon/shared/ui/state/drafts';
import { draftKeysOf } from '@beckon/shared/ui/state/reply-text';
import { html, nothing, type TemplateResult } from 'lit';
import { model, type Source } from './model.ts';
import { fateOf, withdraw } from './question.ts';

export interface Notice {
  readonly label: string;
  readonly content: TemplateResult;
}

export function noticesOf(source: Source): Notice[] {
  const { replies, drafts, panes } = source;
  const sent = replies.all().filter(({ action }) => action !== 'keys');
  // While its question stands, an answer's fate is on the card. But only a notice can send a held one.
  const isOnCard = ({ uid, question, fate }: OutboxEntry): boolean =>
    question !== undefined && panes.get(uid)?.prompt_id === question.prompt_id && fate.state !== 'held';
  const listed = sent.filter((reply) => (needsAttention(reply) || isWaiting(reply)) && !isOnCard(reply));

  const stranded = drafts.stranded(panes);
  const keyOf = (reply: OutboxEntry) => draftKeysOf(reply).find((key) => drafts.get(key));
  const spokenFor = sent.filter((reply) => reply.text && (isOpen(reply) || needsAttention(reply))).map(keyOf);
  const draftOf = (reply: OutboxEntry) => stranded.find(([key]) => reply.text && key === keyOf(reply));
  return [
    ...listed.map((reply) => ({
      label: fateWords(reply.action, reply.fate).label,
      content: renderReply(source, reply, draftOf(reply)),
    })),
    ...stranded
      .filter(([key]) => !spokenFor.includes(key))
      .map((kept) => ({ label: 'Draft kept', content: renderDraft(source, kept) })),
  ];
}

type Kept = readonly [key: string, draft: Draft];

function renderReply(source: Source, sent: OutboxEntry, kept: Kept | undefined): TemplateResult {
  const { replies, view } = source;
  const { label, detail, tone } = fateWords(sent.action, fateOf(sent, view));
  const send = () =>
    model.attempt(
      'Not sent',
      replies.change((entries) => approve(entries, sent.id, { alone: true })),
    );
  return html`<article class="stack" aria-label="${label}: ${sent.paneLabel}">
    <p><strong class=${tone}>${label}</strong> · ${sent.paneLabel}<br /><span class="why">${detail}</span></p>
    ${sideBySide(sent)} ${replyWords(sent)}
    <div class="actions">
      ${sent.fate.state === 'held' ? html`<button @click=${send}>Send now</button>` : nothing}
      ${isWaiting(sent) && !sent.tried ? html`<button @click=${() => withdraw(source, sent.id)}>Take back</button>` : nothing}
      ${kept && !isOpen(sent) ? renderRescue(source, kept, () => replies.dismiss(sent.id)) : nothing}
      ${isOpen(sent) ? nothing : html`<button class="quiet" @click=${() => replies.dismiss(sent.id)}>Dismiss</button>`}
    </div>
  </article>`;
}

function renderDraft(source: Source, kept: Kept): TemplateResult {
  const [key, draft] = kept;
  const why =
    source.view.link === 'revoked' ? 'It returns to its place when you pair again.' : whyKept(draft);
  return html`<article class="stack" aria-label="Draft kept: ${draft.paneLabel}">
    <p><strong>Draft kept</strong> · ${draft.paneLabel}<br /><span class="why">${why}</span></p>
    <p class="inset">${draft.text}</p>
    <div class="actions">
      ${renderRescue(source, kept)}
      <button class="quiet" @click=${() => source.drafts.delete(key)}>Discard</button>
    </div>
  </article>`;
}

function renderRescue(
  { drafts, panes }: Source,
  [key, { uid, text }]: Kept,
  used?: () => void,
): TemplateResult {
  const pane = panes.get(uid);
  const copyButton = html`<button @click=${() => model.attempt('Not copied', copy(text))}>Copy</button>`;
  if (!pane || !(asksForText(pane) || isAgentAtHand(pane))) return copyButton;
  const use = (): void => {
    drafts.move(key, text, pane);
    used?.();
  };
  return html`<button @click=${use}>${asksForText(pane) ? 'Use for the new question' : 'Use as a message'}</button> ${copyButton}`;
}

async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
  model.say({ label: 'Copied', detail: '', tone: 'good' });
}
