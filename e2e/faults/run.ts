import { setTimeout as sleep } from 'node:timers/promises';
import { RelayClient } from '@beckon/shared/client/relay-client';
import { MAX_REFUSED } from '../../server/src/replies/ledger.ts';
import { TOKEN, type World } from '../support/world.ts';
import { Agents, type Asked } from './agents.ts';
import { Cards } from './cards.ts';
import { Device, outcomeOf } from './device.ts';
import { Dice } from './dice.ts';
import { type Link, openLink } from './link.ts';
import { DESK_KEY } from './questions.ts';
import { Tally } from './tally.ts';
import { type Breaches, judge, tell } from './verdict.ts';

const NOT_FOUND = 'refused: not_found';
const DEVICES = 3;
const TICK_MS = 20;
/** A question that stands this long is reported, and answered at the keyboard so that its agent goes on. */
const PATIENCE_MS = 60_000;

export interface RunOptions {
  readonly seed: number;
  readonly count: number;
  readonly panes: number;
  /** Ends the run early. What was asked until then is judged. */
  readonly signal?: AbortSignal;
  readonly progress?: (asked: number) => void;
}

export interface Report {
  readonly questions: Record<string, number>;
  readonly fates: Record<string, number>;
  readonly faults: Record<string, number>;
  readonly outcomes: Record<string, number>;
  readonly breaches: Breaches;
}

/** Has agents ask and devices answer while everything between them fails, and reports what came of it. */
export class FaultRun {
  readonly #world: World;
  readonly #options: RunOptions;
  readonly #dice: Dice;
  readonly #agents: Agents;
  readonly #cards: Cards;
  readonly #faults = new Tally();
  readonly #links: Link[] = [];
  readonly #devices: Device[] = [];
  readonly #takenToDesk = new Set<Asked>();
  readonly #overdue: Asked[] = [];
  readonly #ending = new AbortController();
  /** No key is pressed while tmux is replaced, since it could reach the new pane of the same id. */
  #tmuxTurn: Promise<void> = Promise.resolve();

  constructor(world: World, options: RunOptions) {
    this.#world = world;
    this.#options = options;
    this.#dice = new Dice(options.seed);
    this.#agents = new Agents(world, this.#dice.named('agents'), options);
    this.#cards = new Cards(this.#agents);
  }

  async run(): Promise<Report> {
    const { count } = this.#options;
    try {
      await this.#agents.start();
      await this.#world.start();
      for (let index = 0; index < DEVICES; index++) await this.#addDevice(`device ${index}`);
      await Promise.all([
        this.#watch(),
        this.#every(Math.min(count / 5, 100), 'relay', (dice) => this.#killRelay(dice)),
        this.#every(Math.min(count / 2, 500), 'tmux', () => this.#restartTmux()),
        this.#every(20, 'links', (dice) => dice.pick(this.#links).cutFor(dice.below(1500))),
      ]);
      await Promise.all(this.#devices.map((device) => device.finish()));
      await this.#tmuxTurn;
      await this.#agents.killTmux();
      return await this.#report();
    } finally {
      this.#ending.abort();
      for (const device of this.#devices) void device.finish();
      for (const link of this.#links) link.close();
      this.#agents.close();
    }
  }

  async #addDevice(name: string): Promise<void> {
    const { token } = await this.#world.pair({ name });
    const link = await openLink(this.#world, this.#dice.named(`link of ${name}`), this.#faults);
    const client = new RelayClient(link.url, token);
    const shared = { cards: this.#cards, faults: this.#faults, signal: this.#ending.signal };
    this.#links.push(link);
    this.#devices.push(new Device({ client, dice: this.#dice.named(name), ...shared }));
  }

  async #watch(): Promise<void> {
    const { signal, progress } = this.#options;
    const agents = this.#agents;
    for (; !agents.areDone && !signal?.aborted && !this.#ending.signal.aborted; await sleep(TICK_MS)) {
      agents.catchUp();
      progress?.(agents.asked.size);
      for (const device of this.#devices) device.lookAtCards();
      for (const asked of agents.open.filter((open) => !this.#takenToDesk.has(open))) {
        const isOverdue = Date.now() - asked.at > PATIENCE_MS;
        if (isOverdue) this.#overdue.push(asked);
        if (isOverdue || (asked.question.atDesk && this.#cards.noticed.has(asked))) this.#takeToDesk(asked);
      }
    }
    this.#ending.abort();
  }

  #takeToDesk(asked: Asked): void {
    this.#takenToDesk.add(asked);
    this.#tmuxTurn = this.#tmuxTurn.then(() => (asked.isGone ? undefined : this.#agents.answerAtDesk(asked)));
  }

  /** Strikes once in about every `gap` questions, so that a slow machine meets as many faults as a fast one. */
  async #every(gap: number, name: string, strike: (dice: Dice) => unknown): Promise<void> {
    const dice = this.#dice.named(name);
    const { signal } = this.#ending;
    for (let due = 0; ; ) {
      due += gap / 2 + dice.below(Math.ceil(gap));
      while (this.#agents.asked.size < due && !signal.aborted) await sleep(TICK_MS);
      await sleep(dice.below(200));
      if (signal.aborted) return;
      await strike(dice);
    }
  }

  async #killRelay(dice: Dice): Promise<void> {
    const { exitCode, signalCode } = this.#world.relay ?? {};
    if (exitCode !== null || signalCode !== null) throw new Error(`The relay died: ${this.#world.relayLog}`);
    const isGentle = dice.oneIn(8);
    this.#faults.add(isGentle ? 'relay stopped' : 'relay killed');
    await this.#world.stop(isGentle ? 'SIGTERM' : 'SIGKILL');
    await this.#world.start({ tmux: false, flags: ['--tmux-socket', this.#world.socket] });
  }

  #restartTmux(): Promise<void> {
    this.#faults.add('tmux restarted');
    this.#tmuxTurn = this.#tmuxTurn.then(async () => {
      await this.#agents.killTmux();
      await this.#agents.start();
    });
    return this.#tmuxTurn;
  }

  async #report(): Promise<Report> {
    const asked = [...this.#agents.asked.values()];
    const sent = this.#devices.flatMap((device) => [...device.sent.values()]);
    const [questions, fates, outcomes] = [new Tally(), new Tally(), new Tally()];
    const owner = new RelayClient(this.#world.url, TOKEN);
    const stored = [];
    for (const { reply } of sent) stored.push(await outcomeOf(owner.outcome(reply.request.reply_id)));
    const refusals = stored.filter((outcome) => outcome.startsWith('refused') && outcome !== NOT_FOUND);
    for (const [index, { outcomes: said }] of sent.entries()) {
      // A ledger that is full forgets its oldest refusals, and nothing else.
      const isForgotten =
        refusals.length >= MAX_REFUSED && stored[index] === NOT_FOUND && said.at(-1)?.startsWith('refused');
      if (!isForgotten) said.push(stored[index]);
      outcomes.add(said.at(-1));
    }
    for (const { question, read } of asked) {
      questions.add(question.kind);
      if (question.isRepeat) questions.add('of these, in the words of the one before');
      if (read === undefined) fates.add('closed with tmux');
      else fates.add(read === DESK_KEY ? 'answered at the keyboard' : 'answered by a device');
    }
    const overdue = (wasNoticed: boolean): string[] =>
      this.#overdue
        .filter((one) => this.#cards.noticed.has(one) === wasNoticed)
        .map((one) =>
          tell(
            one,
            sent.filter((reply) => reply.asked === one),
          ),
        );
    const breaches = {
      ...judge({ asked, sent, strays: this.#agents.strays }),
      'questions never noticed': overdue(false),
      'questions that no device could answer': overdue(true),
      'cards that showed no such question': [...this.#cards.mistaken],
    };
    return {
      questions: questions.counts,
      fates: fates.counts,
      faults: this.#faults.counts,
      outcomes: outcomes.counts,
      breaches,
    };
  }
}
