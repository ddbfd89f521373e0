import { newsOf } from '@beckon/shared/notify/task-subject';
import type { AuditEntry } from '@beckon/shared/protocol/input';
import type { ReplyState } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import type { Core } from '../core.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import type { Card, Topic } from './cards.ts';
import type { Asked } from './question.ts';
import { line } from './words.ts';

/** Enough to find the answer among the refusals of those who came late. */
const AUDIT_DEPTH = 100;
const MAX_NAME_LENGTH = 80;

/** What is left to say of a reply that was typed. */
export const CAVEATS: Record<ReplyState, string> = {
  confirmed: '',
  delivered: 'It was typed, with no effect seen yet.',
  incomplete: 'Typing stopped midway. Look at the screen.',
  unknown: 'It may or may not have been typed. Look at the screen.',
};

export type Standing = Pick<Card, 'isOpen' | 'outcome' | 'replyId'>;

/** Read from the pane and the ledger, so it is as right after a restart as before. */
export function questionStanding(core: Pick<Core, 'panes' | 'replies'>, asked: Asked): Standing {
  const pane = paneOrNothing(core, asked.uid);
  // Out of reach is not answered: the question may be back with its id.
  const isOpen = pane?.prompt_id === asked.promptId || pane?.status === 'detached';
  if (isOpen && !pane.answered) return { isOpen };
  const entries = core.replies.audit({ prompt_id: asked.promptId, action: 'answer', limit: AUDIT_DEPTH });
  const entry = entries.find(({ state }) => state !== 'refused');
  if (!entry)
    return { isOpen, outcome: isOpen ? undefined : 'No longer waiting: answered at the desk, or withdrawn.' };
  return {
    isOpen: isOpen || entry.state === 'sending',
    outcome: answerWords(entry, asked),
    replyId: entry.reply_id,
  };
}

function answerWords({ state, device, value }: AuditEntry, { secret }: Asked): string {
  const by = `by ${line(device, MAX_NAME_LENGTH)}${value && !secret ? `: ${line(value)}` : ''}`;
  if (state === 'confirmed') return `Answered ${by}`;
  return state === 'sending' || state === 'refused'
    ? `Being answered ${by}`
    : `Sent ${by}\n${CAVEATS[state]}`;
}

const ENDINGS: Record<NonNullable<Task['outcome']>, string> = {
  merged: 'Merged.',
  pushed: 'Pushed.',
  pull_request: 'A pull request is open.',
  accepted: 'Done.',
  failed: 'It has failed.',
  cancelled: 'Cancelled.',
};

export function taskStanding(
  task: Task | undefined,
  { news }: Topic & { kind: 'task' },
  toldAt: number,
): Standing {
  if (!task) return { isOpen: false, outcome: 'The task was deleted.' };
  if (newsOf(task) === news) return { isOpen: true };
  const decision = task.decisions.findLast(({ at }) => Date.parse(at) >= toldAt);
  // A question about the work leaves the same diff up for review, which is not told again.
  if (!decision && !task.outcome && news?.startsWith('ready') && newsOf(task) === undefined)
    return { isOpen: true, outcome: 'Its agent is at work again.' };
  const verb = decision?.verdict === 'approved' ? 'Approved' : 'Sent back';
  const words = [
    decision && `${verb} by ${line(decision.device, MAX_NAME_LENGTH)}.`,
    task.outcome && ENDINGS[task.outcome],
  ];
  return { isOpen: task.approval !== null, outcome: words.filter(Boolean).join(' ') || 'No longer waiting.' };
}
