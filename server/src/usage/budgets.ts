import type { Budget } from '@beckon/shared/protocol/usage';
import { dollarsInWords } from '@beckon/shared/usage/words';
import type { BudgetSettings } from '../config/usage.ts';
import type { TaskBriefs } from '../tasks/api.ts';
import type { Spender } from './api.ts';
import type { Days } from './days.ts';
import type { Owners } from './owners.ts';
import { PER_DOLLAR } from './prices.ts';
import type { SpendCache } from './spend-cache.ts';
import type { Totals } from './totals.ts';

const NEAR_PERCENT = 80;

export interface BudgetParts {
  readonly limits: BudgetSettings;
  readonly days: Days;
  readonly totals: Totals;
  readonly owners: Owners;
  readonly tasks: TaskBriefs;
  readonly ofTasks: SpendCache;
}

/** In billionths of a dollar. */
interface Today {
  readonly day: string;
  readonly cost: number;
  /** By name in lower case, as projects are compared. */
  readonly projects: ReadonlyMap<string, number>;
  readonly unpricedModels: ReadonlySet<string>;
}

/** Compares what was spent with the limits. */
export class Budgets {
  readonly #parts: BudgetParts;
  readonly #projectLimits: ReadonlyMap<string, number>;
  #today: Today | undefined;

  constructor(parts: BudgetParts) {
    this.#parts = parts;
    const named = Object.entries(parts.limits.projects ?? {});
    this.#projectLimits = new Map(named.map(([name, limit]) => [name.toLowerCase(), limit]));
  }

  /** Those that were used today, and that no budget can count. */
  get unpricedModels(): string[] {
    return [...this.#current().unpricedModels];
  }

  /** Call it when the calls or the projects have changed. */
  recount(): void {
    this.#today = undefined;
  }

  /** The day's, each project's, and that of each unfinished task that has spent something. */
  list(): Budget[] {
    const { owners, tasks } = this.#parts;
    const projects = owners.projects.sort().map((name) => this.#ofProject(name));
    const ofTasks = tasks.unfinished().map(({ id }) => this.#ofTask(id));
    return [this.#ofDay(), ...projects, ...ofTasks.filter((budget) => budget?.spent)].flatMap(
      (one) => one ?? [],
    );
  }

  /** The narrowest comes first. */
  spentFor(spender: Spender): Budget[] {
    const { task } = spender;
    const project = this.#parts.owners.projectOfSpender(spender);
    const covering = [task && this.#ofTask(task), project && this.#ofProject(project), this.#ofDay()];
    return covering.flatMap((budget) => (budget && budget.state === 'spent' ? budget : []));
  }

  /** Names one budget in one period. A limit that is raised makes it a new one. */
  keyOf({ kind, name, limit }: Budget): string {
    return [kind, name, limit, ...(kind === 'project' ? [this.#current().day] : [])].join(':');
  }

  #ofDay(): Budget | undefined {
    const { day, cost } = this.#current();
    return budgetOf('day', day, this.#parts.limits.day, cost);
  }

  #ofProject(name: string): Budget | undefined {
    const limit = this.#projectLimits.get(name.toLowerCase()) ?? this.#parts.limits.project;
    return budgetOf('project', name, limit, this.#current().projects.get(name.toLowerCase()) ?? 0);
  }

  #ofTask(id: string): Budget | undefined {
    const { limits, ofTasks } = this.#parts;
    if (limits.task === undefined) return undefined;
    return budgetOf('task', id, limits.task, Math.round((ofTasks.of(id)?.cost ?? 0) * PER_DOLLAR));
  }

  #current(): Today {
    const { days, totals, owners } = this.#parts;
    const day = days.of(Date.now());
    if (this.#today?.day === day) return this.#today;
    const today = { day, cost: 0, projects: new Map<string, number>(), unpricedModels: new Set<string>() };
    for (const row of totals.ofDay(day)) {
      const project = owners.projectOf(row)?.toLowerCase();
      today.cost += row.cost;
      if (project) today.projects.set(project, (today.projects.get(project) ?? 0) + row.cost);
      if (row.unpriced > 0) today.unpricedModels.add(row.model);
    }
    this.#today = today;
    return today;
  }
}

function budgetOf(
  kind: Budget['kind'],
  name: string,
  limit: number | undefined,
  cost: number,
): Budget | undefined {
  if (limit === undefined) return undefined;
  const percent = Math.floor((cost * 100) / Math.max(1, Math.round(limit * PER_DOLLAR)));
  const state = percent >= 100 ? 'spent' : percent >= NEAR_PERCENT ? 'near' : 'ok';
  const spent = cost / PER_DOLLAR;
  const subject = {
    day: "Today's budget",
    project: `Today's budget for ${name}`,
    task: `The budget for ${name}`,
  };
  const standing = state === 'spent' ? 'is used up' : `is at ${percent}%`;
  const text = `${subject[kind]} ${standing}: ${dollarsInWords(spent)} of ${dollarsInWords(limit)}.`;
  return { kind, name, limit, spent, state, text };
}
