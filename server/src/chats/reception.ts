import { withoutFields } from '@beckon/shared/client/errors';
import type { Table } from '../notify/table.ts';
import { RelayError } from '../relay-error.ts';
import type { Topic } from './cards.ts';
import type { Incoming } from './end.ts';
import { Errand } from './errand.ts';
import type { Interpreter } from './interpreter.ts';
import { CAVEATS } from './outcomes.ts';
import type { ChatParts } from './parts.ts';
import type { Postman } from './postman.ts';
import { line } from './words.ts';

/** Of all chats. A service repeats an update for a day at most. */
const MAX_UPDATES = 2000;
const MAX_WAITING = 50;
const MAX_NAME_LENGTH = 40;

export interface SeenUpdate {
  readonly at: number;
  readonly thread?: string;
  readonly isDone: boolean;
}

interface Parts extends ChatParts {
  /** The chat's id as a recipient. The ids of its replies and requests start with it. */
  readonly owner: string;
  readonly serviceName: string;
  readonly updates: Table<SeenUpdate>;
  readonly interpreter: Interpreter;
  readonly postman: Pick<Postman, 'untilIdKnown'>;
  say(text: string, thread: string | undefined, topic?: Topic): void;
  /** An update has been carried out, or refused. */
  handled(): void;
}

/** Takes the updates of obeyed users: each once, in order, and none without a word on its fate. */
export class Reception {
  readonly #parts: Parts;
  #last: Promise<void> = Promise.resolve();
  #waiting = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Tells what became of the updates that the last run died over. None is tried again on a guess. */
  async recover(): Promise<void> {
    const { updates, owner, core, say } = this.#parts;
    const unfinished = updates.entries().filter(([id, { isDone }]) => !isDone && id.startsWith(`${owner}-`));
    for (const [id, update] of unfinished) {
      const fate = await core.replies.outcome(id).then(
        ({ state }) => CAVEATS[state] || 'It was delivered.',
        () =>
          'Nothing was typed. If it was for a task or the conductor, look at /status before you send it again.',
      );
      say(`The relay stopped while it handled this. ${fate}`, update.thread);
      updates.set(id, { ...update, isDone: true });
    }
  }

  take(incoming: Incoming): Promise<void> {
    const { updates, owner, warn } = this.#parts;
    const id = `${owner}-${incoming.id}`;
    if (updates.get(id)) return Promise.resolve();
    const byAge = updates.entries().sort(([, a], [, b]) => a.at - b.at);
    for (const [old] of byAge.slice(0, 1 - MAX_UPDATES)) updates.delete(old);
    const update = { at: Date.now(), thread: incoming.thread, isDone: false };
    updates.set(id, update);

    const isOneTooMany = ++this.#waiting > MAX_WAITING;
    this.#last = this.#last
      .then(() =>
        isOneTooMany ? this.#refuse(incoming, 'Too much came at once.') : this.#carryOut(id, incoming),
      )
      .catch((error: Error) => warn(`${this.#parts.serviceName}: ${error.message}`))
      .finally(() => {
        this.#waiting -= 1;
        updates.set(id, { ...update, isDone: true });
      });
    return this.#last;
  }

  /** Notes an update that was dealt with elsewhere. */
  pass({ id }: Incoming): void {
    this.#parts.updates.set(`${this.#parts.owner}-${id}`, { at: Date.now(), isDone: true });
  }

  /** Passes on the conductor's reply, if one of the messages that it answers came from here. */
  hearConductor({ request_ids, text }: { request_ids: readonly string[]; text: string }): void {
    const { owner, updates, say } = this.#parts;
    const id = request_ids.findLast((one) => one.startsWith(`${owner}-`));
    if (id && text.trim()) say(`Conductor: ${text}`, updates.get(id)?.thread, { kind: 'conductor' });
  }

  idle(): Promise<void> {
    return this.#last;
  }

  async #carryOut(id: string, incoming: Incoming): Promise<void> {
    const { interpreter, postman, serviceName, say, handled, warn } = this.#parts;
    await postman.untilIdKnown(incoming.kind === 'press' ? incoming.messageId : incoming.replyTo?.messageId);
    const errand = new Errand(
      this.#parts,
      id,
      `${serviceName} (${line(await incoming.userName(), MAX_NAME_LENGTH)})`,
    );
    try {
      if (incoming.kind === 'press') {
        await interpreter.press(incoming, errand);
        // The edited message shows the outcome, even if this comes too late.
        await incoming.acknowledge().catch(() => {});
      } else {
        const receipt = await interpreter.read(incoming, errand);
        if (receipt) say(receipt.text, incoming.thread, receipt.topic);
      }
    } catch (error) {
      if (!(error instanceof RelayError)) warn(`${serviceName}: ${(error as Error).message}`);
      await this.#refuse(incoming, (error as Error).message);
    }
    handled();
  }

  async #refuse(incoming: Incoming, why: string): Promise<void> {
    const words = `Not sent. ${withoutFields(why)}`;
    const say = () => this.#parts.say(words, incoming.thread);
    if (incoming.kind === 'press') await incoming.acknowledge(words).catch(say);
    else say();
  }
}
