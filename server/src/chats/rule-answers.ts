import type { Core } from '../core.ts';
import type { Bulletins } from '../notify/bulletin.ts';

/** A rule's own answers stand in the audit under this name. A suggestion that was tapped has its tapper's. */
const AUTOMATION = 'automation';
const AUDIT_DEPTH = 10;

/** Posts each answer that a rule gives by itself. The conductor posts its own. Gives the way to stop. */
export function announceRuleAnswers(
  core: Pick<Core, 'subscribe' | 'replies'>,
  bulletins: Bulletins,
): () => void {
  return core.subscribe((event) => {
    if (event.event !== 'reply_update' || !event.reply_id.startsWith(AUTOMATION)) return;
    const { uid, reply_id } = event;
    const entries = core.replies.audit({ pane: uid, device: AUTOMATION, limit: AUDIT_DEPTH });
    const entry = entries.find(
      (one) => one.reply_id === reply_id && one.device === AUTOMATION && one.state !== 'refused',
    );
    if (!entry) return;
    const text = [entry.prompt, entry.context, `Answer: ${entry.value}`].filter(Boolean).join('\n');
    bulletins.post({
      id: reply_id,
      kind: 'approval',
      title: `Answered by a rule: ${entry.pane_name}`,
      text,
      uid,
    });
  });
}
