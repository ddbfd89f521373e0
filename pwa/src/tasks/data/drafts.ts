// What the person has written about tasks and not yet sent. It outlives a reload.
import type { LineComment } from '@beckon/shared/protocol/diff';
import type { AgentPhase } from '@beckon/shared/protocol/tasks';
import { StoredMap } from '@beckon/shared/ui/state/stored-map';
import { conductorDrafts } from '../../chat/task-drafts.ts';
import type { TaskOrder } from './queue.ts';

const MAX_DRAFTS = 200;

export interface ReviewDraft {
  readonly note: string;
  readonly comments: LineComment[];
  /** The commit message, once it has been edited. */
  readonly message: string;
  readonly hold: boolean;
  /** What a fork is to do. */
  readonly fork: string;
  /** The form that turns a brainstorm into a project or tasks. */
  readonly target: string;
  readonly name: string;
  readonly path: string;
  readonly tasks: string;
}

export interface FormDraft {
  readonly msg: string;
  readonly project: string;
  readonly agent: string;
  readonly phase: AgentPhase;
  readonly skills: string;
  readonly mcps: string[];
  readonly after: string[];
}

class TaskDrafts<Draft> extends StoredMap<Partial<Draft>> {
  of(key: string): Partial<Draft> {
    return this.get(key) ?? {};
  }

  /** Undefined removes a field. */
  write(key: string, change: Partial<Draft>): void {
    const fields = Object.entries({ ...this.of(key), ...change }).filter(([, value]) => value !== undefined);
    if (fields.length === 0) this.delete(key);
    else this.set(key, Object.fromEntries(fields) as Partial<Draft>);
  }
}

/** By task. */
export const reviewDrafts = new TaskDrafts<ReviewDraft>('task-review', MAX_DRAFTS);
/** Under `task` and `brainstorm`. */
export const formDrafts = new TaskDrafts<FormDraft>('task-form', 2);

/** Text that comes back never takes the place of text that is there. */
export function joined(present: string | undefined, added: string | undefined): string | undefined {
  if (!present?.trim() || !added) return added || present;
  return present.includes(added) ? present : `${present}\n\n${added}`;
}

/** Makes a request a draft again. Gives the path of the view that holds it. */
export function restoreDraft(order: TaskOrder, text: string): string {
  if (order.kind === 'conductor') {
    conductorDrafts.write('', joined(conductorDrafts.text(''), text) ?? text);
    return 'conductor';
  }
  if (order.kind === 'decide') {
    const { note, message, hold, comments = [] } = order.body;
    const present = reviewDrafts.of(order.task);
    const all = [
      ...(present.comments ?? []),
      ...comments.map((one) => ({ ...one, side: one.side ?? 'new' })),
    ];
    reviewDrafts.write(order.task, {
      note: joined(present.note, note),
      message: joined(present.message, message),
      hold: present.hold ?? hold,
      comments: all.length > 0 ? all : undefined,
    });
    return `tasks/${encodeURIComponent(order.task)}`;
  }
  const { project, agent, phase, skills, mcps, after } = order.kind === 'create' ? order.body : NO_CHOICES;
  const key = project === null ? 'brainstorm' : 'task';
  const choices = { project: project ?? undefined, agent, phase, skills: skills?.join(', '), mcps, after };
  const present = formDrafts.of(key);
  formDrafts.write(key, { ...choices, ...present, msg: joined(present.msg, text) });
  return project === null ? 'brainstorm' : 'new-task';
}

const NO_CHOICES: Partial<Extract<TaskOrder, { kind: 'create' }>['body']> = {};

/** A quote is a line of the user's code, which a revoked device may not keep. */
export function forgetQuotes(): void {
  for (const [id, { comments }] of reviewDrafts.list()) {
    reviewDrafts.write(id, { comments: comments?.map((comment) => ({ ...comment, quote: undefined })) });
  }
}
