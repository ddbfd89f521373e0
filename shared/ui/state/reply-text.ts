// The way of a reply's text between the drafts, the outbox and the pane.
import { type Entries, isOpen, isUnfinished, type OutboxEntry, wasTyped } from '../../src/outbox/entry.ts';
import { carriedText, isSameText } from '../../src/outbox/text.ts';
import { type Drafts, draftKey, wholeText } from './drafts.ts';

/** Where its text is a draft, while it is one. */
export function draftKeysOf({ id, uid, question }: OutboxEntry): string[] {
  return [draftKey(uid, id), draftKey(uid, question?.prompt_id)];
}

/** Brings the drafts in line with every outcome, also one that came while the app was closed. */
export function fileOutcomes(entries: Entries, drafts: Drafts): void {
  for (const sent of entries.values()) {
    if (isOpen(sent) || sent.filed === sent.fate.state) continue;
    entries.set(sent.id, { ...sent, filed: sent.fate.state });
    if (sent.filed) continue;
    if (wasTyped(sent)) clearTyped(sent, entries, drafts);
    else drafts.takeBack(sent);

    const request = sent.reply?.request;
    const replaced = request && 'replace_draft' in request ? request.replace_draft : undefined;
    if (replaced && sent.fate.state !== 'refused') drafts.keepReplaced(sent, replaced);
  }
}

/** Text that has gone through is no draft any more, and earlier tries at it are no news. */
function clearTyped(sent: OutboxEntry, entries: Entries, drafts: Drafts): void {
  const text = carriedText(sent);
  const tries = [...entries.values()].filter(
    (earlier) =>
      earlier.uid === sent.uid &&
      earlier.order < sent.order &&
      (isUnfinished(earlier) || earlier.fate.state === 'delivered') &&
      isSameText(carriedText(earlier), text),
  );
  // A message left its field when it was stored. The same words there now are the next message.
  const drafted = [...(sent.action === 'message' ? [] : [sent]), ...tries.filter(isUnfinished)];
  for (const key of drafted.flatMap(draftKeysOf)) {
    const draft = drafts.get(key);
    if (draft && (wholeText(draft) === text || isSameText(wholeText(draft), text))) drafts.delete(key);
  }
  for (const { id } of tries) entries.delete(id);
}
