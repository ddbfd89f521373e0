import { closeSync, openSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { until, type World } from '../support/world.ts';
import type { Dice } from './dice.ts';
import { DESK_KEY, planQuestions, type Question, SCRIPT_KINDS } from './questions.ts';

const SCRIPT = fileURLToPath(new URL('agent.mjs', import.meta.url));

/** What became of a question, by its agent's own record. */
export interface Asked {
  readonly question: Question;
  readonly before: Asked | undefined;
  readonly paneId: string;
  readonly at: number;
  read?: string;
  /** It is off the screen, or its pane has closed. */
  isGone?: boolean;
}

interface Lane {
  left: number;
  paneId: string;
  last?: Asked;
}

interface Note {
  readonly event: 'started' | 'asked' | 'read' | 'redrawn' | 'stray' | 'ended';
  readonly id: string;
  readonly at: number;
  readonly keys?: string;
}

/** The scripted agents, and the journal that they keep. Nothing here comes from the relay. */
export class Agents {
  readonly asked = new Map<string, Asked>();
  /** What an agent read when it had no question left. */
  readonly strays: string[] = [];

  readonly #world: World;
  readonly #dice: Dice;
  readonly #lanes: Lane[];
  readonly #planned = new Map<string, { question: Question; lane: Lane }>();
  readonly #byJob = new Map<string, Asked[]>();
  readonly #journalFile: string;
  readonly #journal: number;
  readonly #running = new Set<string>();
  #unread = '';
  #starts = 0;

  constructor(world: World, dice: Dice, { count, panes }: { count: number; panes: number }) {
    this.#world = world;
    this.#dice = dice;
    this.#lanes = Array.from({ length: panes }, (_, index) => ({
      left: Math.floor((count + index) / panes),
      paneId: '',
    }));
    this.#journalFile = world.write('journal', '');
    this.#journal = openSync(this.#journalFile, 'r');
  }

  get open(): Asked[] {
    return this.#lanes.flatMap(({ last }) => (last && !last.isGone && last.read === undefined ? [last] : []));
  }

  get areDone(): boolean {
    return this.#lanes.every(({ left, last }) => left === 0 && last?.isGone !== false);
  }

  /** Opens the panes, always in the same order: a new tmux server gives them the ids that the old ones had. */
  async start(): Promise<void> {
    const start = this.#starts++;
    await until('tmux to start', () => this.#world.tmux('new', '-d', '-P', '-s', 'hold', 'exec cat'));
    for (const [index, lane] of this.#lanes.entries()) {
      const name = `${index}-${start}`;
      const drawsDialogs = index % 5 < 2;
      const kinds = drawsDialogs ? (['dialog'] as const) : SCRIPT_KINDS;
      const series = { name, kinds, count: lane.left, after: lane.last?.question };
      const questions = planQuestions(this.#dice.named(name), series);
      for (const question of questions) this.#planned.set(question.id, { question, lane });
      const plan = this.#world.write(`plan-${name}`, JSON.stringify({ name, drawsDialogs, questions }));
      const command = `'${process.execPath}' '${SCRIPT}' '${plan}' '${this.#journalFile}'`;
      lane.paneId = `%${index + 1}`;
      await this.#world.open(`exec -a ${drawsDialogs ? 'claude' : 'node'} ${command}`);
    }
    await this.#untilRunning(this.#lanes.length);
  }

  async killTmux(): Promise<void> {
    await this.#world.tmux('kill-server');
    await this.#untilRunning(0);
    for (const { last } of this.#lanes) if (last) last.isGone = true;
  }

  async answerAtDesk({ paneId, question }: Asked): Promise<void> {
    const enter = question.kind === 'dialog' ? [] : ['Enter'];
    await this.#world.tmux('send-keys', '-t', paneId, DESK_KEY, ...enter);
  }

  /** The asking of this job that stood at that time. */
  find(job: string, at: number): Asked | undefined {
    this.catchUp();
    return this.#byJob.get(job)?.findLast((asked) => asked.at <= at);
  }

  catchUp(): void {
    const lines = (this.#unread + readFileSync(this.#journal, 'latin1')).split('\n');
    this.#unread = lines.pop() ?? '';
    for (const line of lines) this.#take(JSON.parse(line));
  }

  close(): void {
    closeSync(this.#journal);
  }

  #take({ event, id, at, keys }: Note): void {
    const asked = this.asked.get(id);
    const planned = this.#planned.get(id);
    if (event === 'started') this.#running.add(id);
    else if (event === 'ended') this.#running.delete(id);
    else if (event === 'stray')
      this.strays.push(`${id} read ${JSON.stringify(keys)} after its last question`);
    else if (event === 'read' && asked) asked.read = keys;
    else if (event === 'redrawn' && asked) asked.isGone = true;
    else if (planned) {
      const { question, lane } = planned;
      lane.last = { question, before: lane.last, paneId: lane.paneId, at, isGone: false };
      lane.left--;
      this.asked.set(id, lane.last);
      this.#byJob.set(question.job, [...(this.#byJob.get(question.job) ?? []), lane.last]);
    }
  }

  async #untilRunning(count: number): Promise<void> {
    const probe = () => {
      this.catchUp();
      return this.#running.size === count;
    };
    await until(`${count} agents to run`, probe, 60_000);
  }
}
