import { setTimeout as sleep } from 'node:timers/promises';
import { deliver } from '@beckon/shared/client/deliver';
import { Refused } from '@beckon/shared/client/errors';
import { EventLink } from '@beckon/shared/client/event-link';
import type { RelayClient } from '@beckon/shared/client/relay-client';
import { newReplyId, type Reply } from '@beckon/shared/client/reply';
import type { RelayEvent } from '@beckon/shared/protocol/events';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { Asked } from './agents.ts';
import type { Cards } from './cards.ts';
import type { Dice } from './dice.ts';
import type { Tally } from './tally.ts';

/** A card that still stands this long after the device's last look at it is answered again. */
const LOOK_AGAIN_MS = 2000;
const RETRY_FOR_MS = 120_000;
const POLL_MS = 20;

export interface Sent {
  readonly reply: Reply;
  /** The question that it was written for. */
  readonly asked: Asked;
  /** All that was ever said of it: states, and refusals as `refused: CODE`. */
  readonly outcomes: string[];
}

interface Surroundings {
  readonly client: RelayClient;
  readonly cards: Cards;
  readonly dice: Dice;
  readonly faults: Tally;
  readonly signal: AbortSignal;
}

/** A person with a device, who knows each right answer. It listens and retries with the clients' own code. */
export class Device {
  readonly sent = new Map<string, Sent>();

  readonly #around: Surroundings;
  readonly #link: EventLink;
  readonly #panes = new Map<string, Pane>();
  readonly #lookedAt = new Map<string, number>();
  readonly #underWay = new Map<string, Promise<void>>();

  constructor(around: Surroundings) {
    this.#around = around;
    // The app opens its link anew when the network returns, or the page is looked at. This does so soon.
    const timing = { graceMs: 1000, retryMs: 250, longestPollGapMs: 300, streamPausesMs: [0, 300] };
    this.#link = new EventLink(around.client, { event: (event) => this.#hear(event), lost() {} }, timing);
    this.#link.open({ watch: [], heartbeatSeconds: 20 });
  }

  lookAtCards(): void {
    for (const pane of this.#panes.values()) this.#lookAt(pane);
  }

  /** Stops listening, and waits until every reply has an outcome. */
  async finish(): Promise<void> {
    this.#link.close();
    await Promise.all(this.#underWay.values());
  }

  #hear(event: RelayEvent): void {
    if (event.event === 'snapshot') {
      this.#panes.clear();
      for (const pane of event.panes) this.#see(pane);
    }
    if (event.event === 'pane_update') this.#see(event);
    if (event.event === 'pane_removed') this.#panes.delete(event.uid);
    if (event.event === 'reply_update') this.sent.get(event.reply_id)?.outcomes.push(event.state);
  }

  #see(pane: Pane): void {
    this.#panes.set(pane.uid, pane);
    this.#lookAt(pane);
  }

  #lookAt(pane: Pane): void {
    const { cards, dice } = this.#around;
    const { prompt_id: promptId, answered } = pane;
    const asked = cards.identify(pane);
    if (!promptId || !asked || this.#underWay.has(promptId)) return;
    const lookedAt = this.#lookedAt.get(promptId);
    if (lookedAt !== undefined && Date.now() - lookedAt < LOOK_AGAIN_MS) return;
    this.#lookedAt.set(promptId, Date.now());
    if (lookedAt === undefined && dice.oneIn(3)) return;

    // Resend is the person's own risk. This one takes it only when the relay died over the first answer.
    const resend = answered?.state === 'unknown' && lookedAt !== undefined;
    if (answered && !resend) return;
    const request = { ...asked.question.answer, prompt_id: promptId, reply_id: newReplyId(), resend };
    const answering = this.#answer({
      reply: { action: 'answer', uid: pane.uid, request },
      asked,
      outcomes: [],
    });
    this.#underWay.set(
      promptId,
      answering.then(() => void this.#underWay.delete(promptId)),
    );
  }

  async #answer(sent: Sent): Promise<void> {
    const { dice, faults, signal } = this.#around;
    if (sent.asked.question.atDesk) {
      while (!sent.asked.isGone && !signal.aborted) await sleep(POLL_MS);
      if (!sent.asked.isGone) return;
      faults.add('answer sent after one at the keyboard');
    }
    if (dice.oneIn(5)) {
      faults.add('answer sent late');
      await sleep(dice.below(2000));
    }
    this.sent.set(sent.reply.request.reply_id, sent);
    const isDoubled = dice.oneIn(10);
    if (isDoubled) faults.add('answer sent from two tabs');
    await Promise.all([this.#deliver(sent), isDoubled && this.#deliver(sent)]);
  }

  async #deliver({ reply, outcomes }: Sent): Promise<void> {
    const { client } = this.#around;
    outcomes.push(await outcomeOf(deliver(client, reply, Date.now() + RETRY_FOR_MS)));
  }
}

export async function outcomeOf(asking: Promise<{ state: string }>): Promise<string> {
  try {
    return (await asking).state;
  } catch (error) {
    return error instanceof Refused ? `refused: ${error.code}` : `failed: ${error}`;
  }
}
