import { basename } from 'node:path';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Sender } from '../core.ts';
import type { KnownPane } from '../panes/known-pane.ts';
import { redactText } from '../terminal/redact.ts';
import type { Intent } from './intent.ts';
import type { NewEntry } from './ledger.ts';
import type { RecentQuestions } from './recent-questions.ts';

/** A reply on its way through the relay. */
export interface Attempt {
  readonly replyId: string;
  readonly digest: string;
  readonly sender: Sender;
  readonly pane: KnownPane;
  readonly intent: Intent;
}

export interface Typing {
  readonly said: string | undefined;
  /** The terminal shows what is typed, so it is no password. */
  readonly echoes: boolean;
}

/** The ledger's entry for a reply that is about to be typed, or (without `typing`) one that is refused. */
export function entryFor(attempt: Attempt, questions: RecentQuestions, typing?: Typing): NewEntry {
  const { replyId, digest, sender, pane, intent } = attempt;
  const view = pane.view();
  questions.note(view);
  const asked = questions.get(intent.action === 'answer' ? intent.promptId : view.prompt_id);
  const value = typing?.said ?? intent.wording.value;

  // Text is kept only where it is known to be no secret: a late answer may be a password for a prompt now gone.
  const showsWhatIsTyped = intent.action !== 'answer' && (view.composer || typing?.echoes === true);
  const isNoSecret = asked ? !asked.secret : showsWhatIsTyped;
  const isHidden = intent.wording.isText && !isNoSecret;
  const replaced = typing && intent.replacesDraft ? view.draft : undefined;
  return {
    device: sender.device,
    action: intent.action,
    uid: pane.uid,
    pane_id: pane.paneId,
    pane_name: view.name ?? `${placeOf(view)} · ${view.window}`,
    reply_id: replyId,
    digest,
    binding: 1,
    prompt_id: intent.promptId ?? null,
    prompt: asked?.prompt ?? null,
    context:
      [replaced && `In place of the text at the desk: ${replaced}`, asked?.context]
        .filter(Boolean)
        .join('\n\n') || null,
    value: value === null || isHidden ? null : redactText(value),
    state: 'sending',
    reason: null,
    message: null,
  };
}

/** A session that tmux has only numbered says less than the folder. */
function placeOf({ session, cwd }: Pane): string {
  return (/^\d+$/.test(session) && basename(cwd)) || session;
}
