import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pane } from '@beckon/shared/protocol/pane';
import type { UsageReport } from '@beckon/shared/protocol/usage';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { TaskEvent } from '../tasks/api.ts';
import type { ProxiedCall, Spender } from './api.ts';
import { Book } from './book.ts';
import { Budgets } from './budgets.ts';
import { Chores } from './chores.ts';
import { DAY_MS } from './days.ts';
import { Guard } from './guard.ts';
import type { Exporter } from './langfuse/exporter.ts';
import { Owners } from './owners.ts';
import { figuresOf } from './report.ts';
import { SpendCache } from './spend-cache.ts';
import { Reader } from './transcripts/reader.ts';
import { Watcher } from './transcripts/watcher.ts';

/** Changes are told together, as each event wakes a phone's radio. */
const TELL_AFTER_MS = 500;
/** A report waits this long for the transcripts. What takes longer comes as events. */
const READING_WAIT_MS = 1500;
/** A task waits this long for them. The first reading of a long history takes more. */
const ADMISSION_WAIT_MS = 15_000;

/** Puts the parts of usage together, and tells the rest of the relay what has changed. */
export class Meter {
  readonly panes: SpendCache;
  readonly tasks: SpendCache;
  /** Left out when none is set. */
  readonly budgets: Budgets | undefined;
  readonly #parts: RelayParts;
  readonly #chores: Chores;
  readonly #book: Book;
  readonly #owners: Owners;
  readonly #watcher: Watcher;
  readonly #guard: Guard | undefined;
  #exporter: Exporter | undefined;
  #prunedAt = 0;

  constructor(parts: RelayParts) {
    const { core, database, settings, projects, tasks, bulletins, launch, env, warn } = parts;
    const chores = new Chores(warn);
    const { stopping } = chores;
    const changed = (whose: Spender = {}): void => this.#changed(whose);
    const book = new Book({ database, settings: settings.usage, stopping, changed });
    const { days, totals, notes } = book;
    const owners = new Owners({ home: settings.home, panes: core.panes, projects, tasks });
    const surroundings = { env, home: homedir(), cwd: homedir() };
    const reader = new Reader({ book, owners, surroundings, stopping });
    this.#parts = parts;
    this.#chores = chores;
    this.#book = book;
    this.#owners = owners;
    this.#watcher = new Watcher({
      core,
      sessions: launch.sessions,
      book,
      reader,
      chores,
      ready: tasks.started,
    });
    this.panes = new SpendCache((uid) => totals.of('uid', uid));
    this.tasks = new SpendCache((id) => totals.of('task', id));

    const limits = settings.usage.budgets;
    if (!limits) return;
    const interrupts = limits.interrupt === true && !settings.readOnly && settings.input === 'all';
    this.budgets = new Budgets({ limits, days, totals, owners, tasks, ofTasks: this.tasks });
    this.#guard = new Guard({
      core,
      tasks,
      budgets: this.budgets,
      days,
      notes,
      bulletins,
      chores,
      interrupts,
      changed,
    });
  }

  async start(): Promise<void> {
    const { projects, tasks, settings } = this.#parts;
    // So that a call counts against its budget at once.
    if (this.budgets) await this.#book.prices.load();
    await this.#startExport();
    projects.subscribe(() => this.#changed({}));
    // A task's budget ends with it.
    const hasEnded = (event: TaskEvent): boolean => event.event === 'task_update' && event.status === 'done';
    if (settings.usage.budgets?.task) tasks.subscribe((event) => hasEnded(event) && this.#changed({}));
    void this.#chores.run('pricing', () => this.#book.reprice());
    // Agents go on while the relay is down.
    if (this.budgets || this.#exporter)
      void tasks.started.then(() => this.#watcher.catchUp()).then(() => this.#changed({}));
  }

  record({ startedAt, ...call }: ProxiedCall): void {
    void this.#chores.run('a call', () => {
      const folder = call.project ? undefined : this.#owners.folderOf(call.uid);
      return this.#book.add([{ ...call, at: startedAt, folder, witness: 'proxy' }]);
    });
  }

  catchUp(): Promise<void> {
    return Promise.race([this.#watcher.catchUp(), sleep(ADMISSION_WAIT_MS, undefined, { ref: false })]);
  }

  async report(dayCount: number): Promise<Omit<UsageReport, 'warnings'>> {
    const read = this.#watcher.catchUp().then(() => false);
    const reading = await Promise.race([read, sleep(READING_WAIT_MS, true, { ref: false })]);
    if (reading) void read.then(() => this.#changed({}));
    const { days, totals } = this.#book;
    const figures = await figuresOf(
      { days, totals, owners: this.#owners, tasks: this.#parts.tasks },
      dayCount,
    );
    return {
      ...figures,
      budgets: this.budgets?.list() ?? [],
      langfuse: this.#exporter?.status() ?? null,
      reading,
    };
  }

  paneChanged(pane: Pane): void {
    this.#watcher.paneChanged(pane);
    this.#guard?.holdBack(pane);
  }

  paneRemoved(uid: string): void {
    this.#watcher.paneRemoved(uid);
    this.#guard?.forget(uid);
  }

  stop(): Promise<void> {
    return this.#chores.stop();
  }

  async #startExport(): Promise<void> {
    const { database, settings, publish, warn } = this.#parts;
    const { langfuse } = settings.usage;
    this.#book.keepForExport(langfuse !== undefined);
    if (!langfuse) return;
    const { Exporter } = await import('./langfuse/exporter.ts');
    const changed = (): void => publish({ event: 'usage_update' });
    this.#exporter = new Exporter({
      settings: langfuse,
      database,
      owners: this.#owners,
      chores: this.#chores,
      changed,
      warn,
    });
  }

  #changed({ uid, task }: Spender): void {
    if (uid) this.panes.changed(uid);
    if (task) this.tasks.changed(task);
    this.budgets?.recount();
    this.#chores.soon('telling of changes', TELL_AFTER_MS, () => this.#tell());
  }

  async #tell(): Promise<void> {
    const { core, tasks, publish } = this.#parts;
    for (const uid of this.panes.takeChanged()) core.panes.refresh(uid);
    tasks.spendingChanged(this.tasks.takeChanged());
    publish({ event: 'usage_update' });
    this.#guard?.check();
    this.#exporter?.plan();
    if (Math.abs(Date.now() - this.#prunedAt) < DAY_MS) return;
    this.#prunedAt = Date.now();
    await this.#book.prune();
  }
}
