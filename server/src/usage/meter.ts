import type { Pane } from '@beckon/shared/protocol/pane';
import type { Budget, UsageReport } from '@beckon/shared/protocol/usage';
import type { RelayParts } from '../cli/relay-parts.ts';
import { RelayError } from '../relay-error.ts';
import type { ProxiedCall, Spender } from './api.ts';
import { Book } from './book.ts';
import { Budgets } from './budgets.ts';
import { Chores } from './chores.ts';
import { DAY_MS } from './days.ts';
import { Guard } from './guard.ts';
import { Owners } from './owners.ts';
import { figuresOf } from './report.ts';
import { SpendCache } from './spend-cache.ts';

/** Changes are told together, as each event wakes a phone's radio. */
const TELL_AFTER_MS = 300;
const MINUTE_MS = 60_000;

/** Counts what the agents use, and holds them to the budgets. */
export class Meter {
  readonly panes: SpendCache;
  readonly tasks: SpendCache;
  readonly #parts: RelayParts;
  readonly #chores: Chores;
  readonly #book: Book;
  readonly #owners: Owners;
  readonly #budgets: Budgets | undefined;
  readonly #guard: Guard | undefined;
  #prunedAt = 0;

  constructor(parts: RelayParts) {
    const { core, database, settings, projects, tasks, bulletins, warn } = parts;
    this.#parts = parts;
    this.#chores = new Chores(warn);
    const { stopping } = this.#chores;
    this.#book = new Book({
      database,
      settings: settings.usage,
      stopping,
      changed: (whose) => this.#changed(whose),
    });
    const { days, totals, notes } = this.#book;
    this.panes = new SpendCache((uid) => totals.of('uid', uid));
    this.tasks = new SpendCache((id) => totals.of('task', id));
    this.#owners = new Owners(settings.home, projects, tasks);
    const limits = settings.usage.budgets;
    const budgets =
      limits && new Budgets({ limits, days, totals, owners: this.#owners, tasks, ofTasks: this.tasks });
    const interrupts = limits?.interrupt === true && !settings.readOnly && settings.input === 'all';
    this.#budgets = budgets;
    this.#guard = budgets && new Guard({ core, budgets, notes, bulletins, interrupts });
  }

  async start(): Promise<void> {
    const { projects, tasks } = this.#parts;
    // So that a call counts against its budget at once.
    if (this.#budgets) await this.#book.prices.load();
    projects.subscribe(() => this.#changed({}));
    this.#chores.run('pricing', () => this.#book.reprice());
    void tasks.started.then(() => this.#changed({}));
  }

  record({ startedAt, ...call }: ProxiedCall): void {
    const folder = call.project ? undefined : this.#folderOf(call.uid);
    this.#chores.run('a call', () => this.#book.add([{ ...call, at: startedAt, folder, witness: 'proxy' }]));
  }

  /** The narrowest comes first. */
  spentBudgets({ uid, task, project }: Spender): Budget[] {
    if (!this.#budgets) return [];
    const ofTask = task ? this.#parts.tasks.brief(task)?.project : undefined;
    const owner =
      project || ofTask || this.#owners.projectOf({ project: '', folder: this.#folderOf(uid) ?? '' });
    return this.#budgets.spentFor({ task, project: owner });
  }

  budgets(): Budget[] {
    return this.#budgets?.list() ?? [];
  }

  async report(dayCount: number): Promise<UsageReport> {
    const { days, totals } = this.#book;
    const figures = await figuresOf(
      { days, totals, owners: this.#owners, tasks: this.#parts.tasks },
      dayCount,
    );
    return { ...figures, budgets: this.budgets(), langfuse: null, reading: false };
  }

  paneChanged(pane: Pane): void {
    this.#holdBack(pane);
  }

  paneRemoved(uid: string): void {
    this.#guard?.forget(uid);
  }

  stop(): Promise<void> {
    return this.#chores.stop();
  }

  #changed({ uid, task }: Spender): void {
    if (uid) this.panes.changed(uid);
    if (task) this.tasks.changed(task);
    this.#budgets?.recount();
    this.#chores.soon('telling', TELL_AFTER_MS, () => this.#tell());
  }

  async #tell(): Promise<void> {
    const { core, tasks, publish } = this.#parts;
    for (const uid of this.panes.takeChanged()) core.panes.refresh(uid);
    tasks.spendingChanged(this.tasks.takeChanged());
    publish({ event: 'usage_update' });
    this.#guard?.alert();
    const tight = this.budgets().filter(({ state }) => state !== 'ok');
    if (tight.some(({ state }) => state === 'spent'))
      for (const pane of core.panes.list()) this.#holdBack(pane);
    if (tight.some(({ kind }) => kind !== 'task')) this.#awaitNewDay(this.#book.days.of(Date.now()));
    if (Math.abs(Date.now() - this.#prunedAt) < DAY_MS) return;
    this.#prunedAt = Date.now();
    await this.#book.prune();
  }

  /** By the minute and not by one long timer, which a machine's sleep would hold up. */
  #awaitNewDay(today: string): void {
    this.#chores.soon('a new day', MINUTE_MS - (Date.now() % MINUTE_MS), () => {
      if (this.#book.days.of(Date.now()) === today) this.#awaitNewDay(today);
      else this.#changed({});
    });
  }

  #holdBack(pane: Pane): void {
    const guard = this.#guard;
    if (!guard || !pane.agent || pane.status !== 'running') return;
    this.#chores.run('an interrupt', () =>
      guard.interrupt(pane, this.spentBudgets({ uid: pane.uid, task: pane.task })),
    );
  }

  #folderOf(uid: string | undefined): string | undefined {
    try {
      return uid ? this.#parts.core.panes.session(uid).cwd : undefined;
    } catch (error) {
      if (error instanceof RelayError) return undefined;
      throw error;
    }
  }
}
