import { isLoopback } from '@beckon/shared/client/addresses';
import { newsOf } from '@beckon/shared/notify/task-subject';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Task } from '@beckon/shared/protocol/tasks';
import type { Bulletin } from '../notify/bulletin.ts';
import type { Delivery, Notice } from '../notify/recipient.ts';
import { taskWordsOf, wordsOf } from '../notify/wording.ts';
import type { Card, Cards, Draft, Topic } from './cards.ts';
import { ChatFault } from './end.ts';
import { questionStanding, taskStanding } from './outcomes.ts';
import type { ChatParts } from './parts.ts';
import type { Postman } from './postman.ts';
import { questionMessage } from './question.ts';
import { pages } from './words.ts';

const VIEW_OF_BULLETIN: Partial<Record<Bulletin['kind'], string>> = {
  budget: 'usage',
  workspace: 'workspaces',
};

const MAX_LINK_LENGTH = 400;

/** Puts what the notifier tells into one chat, and keeps each message true to what has become of it. */
export class Announcer {
  readonly #parts: ChatParts;
  readonly #cards: Cards;
  readonly #postman: Postman;

  constructor(parts: ChatParts, cards: Cards, postman: Postman) {
    this.#parts = parts;
    this.#cards = cards;
    this.#postman = postman;
  }

  async tell(notice: Notice): Promise<Delivery> {
    const { kind, panes, isReminder } = notice;
    const [pane] = panes;
    if (kind === 'question') {
      const delivery = await this.#send([this.#question(pane, isReminder)]);
      // Whatever the service dislikes in its words, the question itself must not be missed.
      return delivery.state === 'refused' ? this.#send([this.#question(pane, isReminder, 0)]) : delivery;
    }
    const { title, body } = wordsOf(notice, undefined);
    const lastWords = kind === 'turn' && this.#parts.core.panes.session(pane.uid).lastWords;
    const topic =
      panes.length > 1 ? undefined : ({ kind: 'pane', uid: pane.uid, turnId: pane.turn_id } as const);
    return this.#send(
      this.#drafts(title, lastWords || body, topic, topic ? `panes/${encodeURIComponent(pane.uid)}` : ''),
    );
  }

  /** It has no button: a diff is approved where it can be read. */
  tellTask(task: Task): Promise<Delivery> {
    const { id, diff_id, outcome } = task;
    const { title, body } = taskWordsOf(task, false);
    const topic = { kind: 'task', id, news: newsOf(task), diffId: diff_id ?? undefined } as const;
    const hint = outcome ? undefined : 'Approve it in Beckon, or reply with what to change.';
    const drafts = this.#drafts(title, `${id}: ${body}`, topic, `tasks/${id}`);
    return this.#send(drafts.map((draft) => ({ ...draft, hint, isOpen: true })));
  }

  tellBulletin({ id, kind, title, text, uid, task }: Bulletin): Promise<Delivery> {
    const isConductors = kind === 'need' || (kind === 'approval' && id.startsWith('conductor-'));
    const topic = { kind: 'conductor', bulletin: isConductors ? id : undefined } as const;
    const subject = task ? `tasks/${task}` : uid && `panes/${encodeURIComponent(uid)}`;
    const view = VIEW_OF_BULLETIN[kind] ?? (subject || 'conductor');
    const drafts = this.#drafts(title, text, isConductors || kind === 'heartbeat' ? topic : undefined, view);
    return this.#send(
      drafts.map((draft) => ({ ...draft, isSilent: kind === 'approval' || kind === 'heartbeat' })),
    );
  }

  /** For a user who has written to a pane that asks. */
  showQuestion(pane: Pane): void {
    this.#postman.post(this.#question(pane, false));
  }

  /** Edits the messages whose outcome has changed. */
  follow(isConcerned: (card: Card) => unknown = ({ isOpen }) => isOpen): void {
    const { core, tasks } = this.#parts;
    const concerned = this.#cards.where(isConcerned);
    for (const card of concerned) {
      const { key, topic, at } = card;
      if (topic?.kind !== 'question' && topic?.kind !== 'task') continue;
      const { isOpen, outcome, replyId } =
        topic.kind === 'question'
          ? questionStanding(core, topic)
          : taskStanding(
              tasks.list().find(({ id }) => id === topic.id),
              topic,
              at,
            );
      if (outcome === card.outcome && isOpen === card.isOpen) continue;
      this.#cards.change(key, { isOpen, outcome, replyId, isOwed: card.isOwed || outcome !== card.outcome });
    }
    if (concerned.length > 0) this.#postman.deliver();
  }

  #question(pane: Pane, isReminder: boolean, room?: number): Draft {
    const mayAnswer = !this.#parts.settings.readOnly;
    const { asked, parts, hint, buttons } = questionMessage(pane, { isReminder, mayAnswer, room });
    const link = this.#linkTo(
      `panes/${encodeURIComponent(pane.uid)}?asked=${encodeURIComponent(asked.promptId)}`,
    );
    return { topic: { kind: 'question', ...asked }, body: { parts, link }, hint, buttons, isOpen: true };
  }

  #drafts(title: string, text: string, topic: Topic | undefined, view: string): Draft[] {
    return pages(title, text, this.#linkTo(view)).map((body) => ({ topic, body }));
  }

  /** A loopback address would lead nowhere from a phone. */
  #linkTo(view: string): string | undefined {
    const link = `${this.#parts.appUrl}#/${view}`;
    return isLoopback(link) || link.length > MAX_LINK_LENGTH ? undefined : link;
  }

  async #send([first, ...rest]: readonly Draft[]): Promise<Delivery> {
    const card = first && (await this.#postman.send(first));
    if (card instanceof ChatFault)
      return card.kind === 'message' ? { state: 'refused' } : { state: 'later', afterMs: card.waitMs };
    for (const draft of rest) this.#postman.post({ ...draft, isSilent: true });
    // It may have been answered while the message was on its way.
    this.follow(({ key, isOpen }) => isOpen && key === card?.key);
    return { state: 'sent' };
  }
}
