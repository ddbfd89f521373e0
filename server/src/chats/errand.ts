import type { ReplyOutcome } from '@beckon/shared/protocol/input';
import type { Pane } from '@beckon/shared/protocol/pane';
import { newTaskSchema } from '@beckon/shared/protocol/tasks';
import type { Answer } from '@beckon/shared/ui/answer';
import { labelOf } from '@beckon/shared/ui/pane-words';
import type { Sender } from '../core.ts';
import { describeIssues } from '../http/describe-issues.ts';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { RelayError } from '../relay-error.ts';
import type { Topic } from './cards.ts';
import { CAVEATS } from './outcomes.ts';
import type { ChatParts } from './parts.ts';
import { type Asked, objectionTo } from './question.ts';

/** What the chat is told in return. A reply to it goes to its topic. */
export interface Receipt {
  readonly text: string;
  readonly topic?: Topic;
}

/** What one update may do. All of it goes under that update's id, so a repeat can do nothing again. */
export class Errand {
  readonly #parts: ChatParts;
  readonly #id: string;
  readonly #sender: Sender;

  constructor(parts: ChatParts, id: string, device: string) {
    this.#parts = parts;
    this.#id = id;
    this.#sender = { device, mayWrite: !parts.settings.readOnly };
  }

  answer(asked: Asked, answer: Answer): Promise<ReplyOutcome> {
    const objection = objectionTo(asked, answer);
    if (objection) throw new RelayError('not_allowed', objection);
    const request = { ...answer, prompt_id: asked.promptId, reply_id: this.#id };
    return this.#parts.core.replies.answer(this.#pane(asked.uid).uid, request, this.#sender);
  }

  async message(uid: string, text: string, turnId?: string): Promise<Receipt> {
    const name = labelOf(this.#pane(uid));
    if (/^[\s\p{Cf}]*!/u.test(text))
      throw new RelayError(
        'not_allowed',
        'A leading "!" would run in a shell unasked. Send that from Beckon.',
      );
    const request = { text, turn_id: turnId, reply_id: this.#id };
    const { state } = await this.#parts.core.replies.message(uid, request, this.#sender);
    const words = state === 'confirmed' ? `Delivered to ${name}.` : `Sent to ${name}. ${CAVEATS[state]}`;
    return { text: words, topic: { kind: 'pane', uid } };
  }

  /** For a task whose agent has ended. */
  async sendBack(id: string, note: string, diffId: string | undefined): Promise<Receipt> {
    this.#requireFreeInput();
    const patch = { action: 'reject', note, diff_id: diffId, request_id: this.#id } as const;
    await (await this.#parts.tasks.load()).change(id, patch, this.#sender.device);
    return { text: `${id} was sent back with your note.`, topic: { kind: 'task', id } };
  }

  async startTask(msg: string, project?: string): Promise<Receipt> {
    this.#requireFreeInput();
    const { data, error } = newTaskSchema.safeParse({ msg, project, request_id: this.#id });
    if (error) throw new RelayError('invalid', describeIssues(error.issues));
    const task = await this.#parts.tasks.create(data, this.#sender.device);
    const waits = task.status === 'backlog' ? ' It waits for its turn.' : '';
    const problem = task.problem ? ` ${task.problem.message}` : '';
    return {
      text: `Made ${task.id} in ${task.project}.${problem || waits}`,
      topic: { kind: 'task', id: task.id },
    };
  }

  /** If its words name no project, a running conductor chooses one. */
  routeTask(msg: string, beforeConductor: () => void): Promise<Receipt> {
    return this.startTask(msg).catch((error: unknown) => {
      const isUnrouted = error instanceof RelayError && error.code === 'which_project';
      if (!isUnrouted || !this.#parts.conductor.isRunning) throw error;
      beforeConductor();
      return this.tellConductor(msg, { route: true });
    });
  }

  async tellConductor(text: string, purpose: { route?: boolean; about?: string } = {}): Promise<Receipt> {
    const { conductor } = this.#parts;
    this.#requireFreeInput();
    if (!conductor.isRunning) throw new RelayError('wrong_state', 'The conductor is not running.');
    await conductor.message({ text, request_id: this.#id, ...purpose }, this.#sender.device);
    return { text: 'Passed to the conductor.', topic: { kind: 'conductor' } };
  }

  #pane(uid: string): Pane {
    const pane = paneOrNothing(this.#parts.core, uid);
    if (!pane) throw new RelayError('not_found', 'The pane is gone.');
    return pane;
  }

  #requireFreeInput(): void {
    if (!this.#sender.mayWrite) throw new RelayError('read_only', 'The relay runs in read-only mode.');
    if (this.#parts.settings.input === 'answers_only')
      throw new RelayError('answers_only', 'This relay takes nothing but answers to open questions.');
  }
}
