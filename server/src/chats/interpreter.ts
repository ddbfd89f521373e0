import type { Pane } from '@beckon/shared/protocol/pane';
import { labelOf } from '@beckon/shared/ui/pane-words';
import { paneOrNothing } from '../launch/pane-or-nothing.ts';
import { RelayError } from '../relay-error.ts';
import { findAddressee, splitAddress } from './addressee.ts';
import type { Cards, Topic } from './cards.ts';
import type { Press, Written } from './end.ts';
import type { Errand, Receipt } from './errand.ts';
import { CAVEATS } from './outcomes.ts';
import type { ChatParts } from './parts.ts';
import { type Asked, answerOfButton } from './question.ts';
import { describeStatus } from './status.ts';
import { readAnswer } from './written-answer.ts';

/** Telegram keeps a message for a day while the relay is down. So late, it may no longer be meant. */
const LATE_MS = 10 * 60_000;
/** A pane's earlier question of this age may be the one that the writer had in mind. */
const RECENT_MS = 10 * 60_000;

export const HELP = [
  'To answer a question, press its button or reply to its message.',
  'name: text – writes to a pane, a task or the conductor, or starts a task in a project',
  '/new text – starts a task',
  '/status – shows what waits and what works (in Slack: /beckon status)',
].join('\n');

const APPROVAL = /^(y|yes|ok|okay|approved?|lgtm|merge|ship it|👍)[.!]?$/iu;
const BARE_ANSWER = /^(?:\S+:)?(?:y|yes|n|no|ok|okay|\d+|👍)[.!]?$/iu;
const NEVER_SECRETS = 'A secret is never typed from a chat. Delete your message, and answer in Beckon.';

interface Parts extends ChatParts {
  readonly cards: Cards;
  showQuestion(pane: Pane): void;
}

/** Works out what an obeyed user means. What cannot be done throws a `RelayError`. */
export class Interpreter {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The ledger refuses a button whose question has closed, and says why. */
  async press({ messageId, data }: Press, errand: Errand): Promise<void> {
    const { topic, buttons } = this.#parts.cards.ofMessage(messageId) ?? {};
    if (topic?.kind !== 'question' || !buttons?.some((button) => button.data === data))
      throw new RelayError('stale_prompt', 'This button is too old.');
    await errand.answer(topic, answerOfButton(data));
  }

  /** Gives nothing for what people in a group say to one another. */
  async read(written: Written, errand: Errand): Promise<Receipt | undefined> {
    const { replyTo, isPrivate, text } = written;
    const card = replyTo && this.#parts.cards.ofMessage(replyTo.messageId);
    const isForBot = isPrivate || card !== undefined || replyTo?.isBots === true;
    if (text === undefined)
      return isForBot ? refuse('Only text that you wrote yourself is passed on.') : undefined;
    if (card?.topic) return this.#reply(card.topic, { ...written, text }, errand);
    // The message that is forgotten may have asked for a secret.
    if (replyTo && !card)
      return isForBot ? refuse('Beckon does not know the message that you replied to.') : undefined;
    return this.#standalone({ ...written, text }, errand);
  }

  async #reply(topic: Topic, written: Words, errand: Errand): Promise<Receipt | undefined> {
    if (topic.kind === 'question') return this.#answer(topic, written.text, errand);
    requireFresh(written);
    if (topic.kind === 'conductor') {
      this.#requireNoSecretAsked();
      return errand.tellConductor(written.text, { about: topic.bulletin });
    }
    // As a note to the agent, it would do the opposite of what was meant.
    if (topic.kind === 'task' && topic.diffId && APPROVAL.test(written.text.trim()))
      refuse('A task is approved in Beckon, where its changes can be read.');
    if (topic.kind === 'task') return this.#toTask(topic.id, written, errand, topic.diffId);
    const pane = paneOrNothing(this.#parts.core, topic.uid);
    if (pane?.prompt_id) return this.#askFirst(pane);
    return errand.message(topic.uid, written.text, topic.turnId);
  }

  async #standalone(written: Words, errand: Errand): Promise<Receipt | undefined> {
    const { core, tasks, projects, conductor } = this.#parts;
    // Typed into its pane, a message would pass its queue, and its reply would not come back.
    const panes = core.panes.list().filter(({ role, prompt_id }) => !role || prompt_id);
    const text = written.text.trim();
    const [, command = '', rest = ''] = /^\/(\w+)(?:\s+(.*))?$/s.exec(text) ?? [];
    const word = (command || (written.isPrivate ? text : '')).toLowerCase();
    if (word === 'status') return { text: describeStatus(panes, tasks.list(), conductor.isRunning) };
    if (word === 'help' || command === 'start') return { text: HELP };
    if (word === 'new' && !rest) return { text: 'Say what to do: /new web-app: fix the login' };
    if (word === 'conductor' && !rest) return { text: 'Say what to tell it: conductor: what is stuck?' };
    if (word === 'new' || word === 'conductor') {
      requireFresh(written);
      return word === 'new' ? this.#newTask(rest, errand) : errand.tellConductor(rest);
    }

    const address = splitAddress(text);
    const directory = { panes, tasks: tasks.list(), projects: projects.list() };
    const addressee = address && findAddressee(address.name, directory);
    if (!address || !addressee) return this.#unaddressed(written, address?.name, errand);
    requireFresh(written);
    const words = { ...written, text: address.text };
    if (addressee.kind === 'conductor') return errand.tellConductor(words.text);
    if (addressee.kind === 'project') return errand.startTask(words.text, addressee.name);
    if (addressee.kind === 'task') return this.#toTask(addressee.id, words, errand);
    return this.#toPane(addressee.pane, words, errand);
  }

  #unaddressed(written: Words, name: string | undefined, errand: Errand): Promise<Receipt> | undefined {
    const { conductor } = this.#parts;
    const unknown = name && `No pane, task or project is called "${name}". /status lists them.`;
    if (!written.isPrivate) return unknown && !/\s/.test(name) ? refuse(unknown) : undefined;
    this.#requireNoSecretAsked();
    const text = written.text.trim();
    // One word before a colon is a mistyped name, and a bare yes was meant for a question.
    const isMisnamed = name !== undefined && !/\s/.test(name);
    const isAsked = this.#parts.core.panes.list().some(({ prompt_id }) => prompt_id);
    if (isAsked && BARE_ANSWER.test(text))
      refuse('To answer a question, press its button or reply to its message.');
    if (!conductor.isRunning || isMisnamed || text.startsWith('/'))
      refuse(unknown || `It is not clear where this should go.\n${HELP}`);
    requireFresh(written);
    return errand.tellConductor(written.text);
  }

  /** Words without a name may be the password, which must not reach a model. */
  #requireNoSecretAsked(): void {
    if (!this.#parts.core.panes.list().some(({ secret }) => secret)) return;
    refuse(`A pane waits for a secret, so only "name: text" is passed on just now. ${NEVER_SECRETS}`);
  }

  #newTask(written: string, errand: Errand): Promise<Receipt> {
    const address = splitAddress(written);
    const project = address && this.#parts.projects.find(address.name);
    return project
      ? errand.startTask(address.text, project.name)
      : errand.routeTask(written, () => this.#requireNoSecretAsked());
  }

  async #toTask(id: string, written: Words, errand: Errand, diffId?: string): Promise<Receipt | undefined> {
    const task = this.#parts.tasks.list().find((one) => one.id === id);
    if (!task) refuse(`${id} was deleted.`);
    const pane = paneOrNothing(this.#parts.core, task.uid ?? undefined);
    if (pane) return this.#toPane(pane, written, errand);
    if (!task.actions.includes('reject')) refuse(`${id} has no agent running just now.`);
    return errand.sendBack(id, written.text, diffId ?? task.diff_id ?? undefined);
  }

  /** Words to a name answer a question only if no other can be meant: the chat had shown this one, and none lately. */
  async #toPane(pane: Pane, { text, messageId }: Words, errand: Errand): Promise<Receipt | undefined> {
    if (!pane.prompt_id) return errand.message(pane.uid, text);
    const shown = this.#parts.cards.where(
      ({ topic }) => topic?.kind === 'question' && topic.uid === pane.uid,
    );
    const asks = (topic: Topic | undefined) =>
      topic?.kind === 'question' && topic.promptId === pane.prompt_id;
    const seen = shown.find((card) => asks(card.topic) && Number(card.messageId) < Number(messageId));
    const hadAnother = shown.some(({ topic }) => !asks(topic)) && Date.now() - (seen?.at ?? 0) < RECENT_MS;
    return seen?.topic?.kind === 'question' && !hadAnother
      ? this.#answer(seen.topic, text, errand)
      : this.#askFirst(pane);
  }

  #askFirst(pane: Pane): never {
    if (pane.secret) refuse(NEVER_SECRETS);
    this.#parts.showQuestion(pane);
    refuse(`${labelOf(pane)} is asking a question. Answer that first, with its buttons or a reply to it.`);
  }

  async #answer(asked: Asked, text: string, errand: Errand): Promise<Receipt> {
    if (asked.secret) refuse(NEVER_SECRETS);
    const answer = readAnswer(asked, text);
    const { state } = await errand.answer(asked, answer);
    const isRefusal = answer.text !== undefined && asked.options[Number(answer.value) - 1]?.refuses;
    const done = isRefusal ? 'Answered no, with your words as what to do instead.' : 'Answered.';
    return { text: state === 'confirmed' ? done : CAVEATS[state] };
  }
}

type Words = Written & { readonly text: string };

function requireFresh({ at }: Written): void {
  const lateMs = Date.now() - at;
  if (lateMs > LATE_MS)
    refuse(
      `This reached the relay ${Math.round(lateMs / 60_000)} minutes late. Send it again if it still holds.`,
    );
}

function refuse(message: string): never {
  throw new RelayError('invalid', message);
}
