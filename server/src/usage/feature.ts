import type { Pane } from '@beckon/shared/protocol/pane';
import type { RelayParts } from '../cli/relay-parts.ts';
import type { Router } from '../http/router.ts';
import type { ProxiedCall, Spender, UsageApi } from './api.ts';
import type { Meter } from './meter.ts';
import { usageRoutes } from './routes.ts';
import { hasStoredUsage } from './tables.ts';
import { BudgetWarnings } from './warnings.ts';

/**
 * Stands for the meter, whose code is loaded at the first agent, call or request. It exists before the core, to
 * decorate panes.
 */
export class UsageFeature implements UsageApi {
  readonly routes: Router = usageRoutes(
    () => this.#load(),
    () => this.#meter,
    () => this.#warnings?.list() ?? [],
  );
  #parts: RelayParts | undefined;
  #loading: Promise<Meter> | undefined;
  #meter: Meter | undefined;
  #warnings: BudgetWarnings | undefined;
  #unsubscribe: (() => void) | undefined;

  decorate(pane: Pane): Pane {
    const usage = this.#meter?.panes.of(pane.uid);
    return usage ? { ...pane, usage } : pane;
  }

  /** Called before the tasks are started. */
  async start(parts: RelayParts): Promise<void> {
    const { core, database, settings, projects, tasks, hide, warn } = parts;
    const { budgets, langfuse } = settings.usage;
    this.#parts = parts;
    if (langfuse) hide(langfuse.secretKey);
    const warnings = new BudgetWarnings(settings, projects, warn);
    this.#warnings = warnings;
    warnings.log();
    projects.subscribe(() => warnings.log());
    tasks.spending = {
      usageOf: (id) => this.#meter?.tasks.of(id),
      spentBudgetOf: ({ id, project }) =>
        this.#meter?.budgets?.spentFor({ task: id, project: project ?? undefined })[0],
      catchUp: budgets && (async () => (await this.#load()).catchUp()),
    };
    if (hasStoredUsage(database) || budgets || langfuse) await this.#load();
    const follow = (pane: Pane): void => {
      if (pane.agent || this.#meter) this.#withMeter((meter) => meter.paneChanged(pane));
    };
    this.#unsubscribe = core.subscribe((event) => {
      if (event.event === 'pane_update') follow(event);
      if (event.event === 'pane_removed') this.#meter?.paneRemoved(event.uid);
    });
    try {
      for (const pane of core.panes.list()) follow(pane);
    } catch (error) {
      // A damaged log must not end the start: the relay mends it once it is up.
      parts.warn(`usage: ${(error as Error).message}`);
    }
  }

  record(call: ProxiedCall): void {
    this.#withMeter((meter) => meter.record(call));
  }

  spentBudget(spender: Spender): string | undefined {
    const budget = this.#meter?.budgets?.spentFor(spender)[0];
    if (!budget) return undefined;
    if (spender.uid) this.#parts?.tasks.noteBrake(spender.uid, { how: 'refused' });
    return `${budget.text} ${budget.way_out}`;
  }

  async stop(): Promise<void> {
    this.#unsubscribe?.();
    await (await this.#loading?.catch(() => undefined))?.stop();
  }

  #withMeter(use: (meter: Meter) => void): void {
    if (this.#meter) use(this.#meter);
    else this.#load().then(use, (error: Error) => this.#parts?.warn(`usage: ${error.message}`));
  }

  #load(): Promise<Meter> {
    this.#loading ??= this.#open().catch((error) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  async #open(): Promise<Meter> {
    if (!this.#parts) throw new Error('Usage is asked for before its start.');
    const meter = new (await import('./meter.ts')).Meter(this.#parts);
    await meter.start();
    this.#meter = meter;
    return meter;
  }
}
