import type { Budget } from '@beckon/shared/protocol/usage';
import { budgetFigures } from '@beckon/shared/usage/words';
import type { BudgetSettings } from '../config/usage.ts';
import type { TaskBriefs } from '../tasks/api.ts';
import type { Spender } from './api.ts';
import type { Days } from './days.ts';
import type { Owners } from './owners.ts';
import { PER_DOLLAR } from './prices.ts';
import type { SpendCache } from './spend-cache.ts';
import type { Sums, Totals } from './totals.ts';

const NEAR_PERCENT = 80;

export interface BudgetParts {
  readonly limits: BudgetSettings;
  readonly days: Days;
  readonly totals: Totals;
  readonly owners: Owners;
  readonly tasks: TaskBriefs;
  readonly ofTasks: SpendCache;
}

/** In billionths of a dollar, and in tokens. */
type Used = Readonly<Pick<Sums, 'cost' | 'unpriced'>>;
const NOTHING: Used = { cost: 0, unpriced: 0 };

interface Today {
  readonly day: string;
  readonly all: Used;
  /** By name in lower case, as projects are compared. */
  readonly projects: ReadonlyMap<string, Used>;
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
    const { day, all } = this.#current();
    return budgetOf('day', day, this.#parts.limits.day, all, this.#dailyWayOut('budgets.day'));
  }

  #ofProject(name: string): Budget | undefined {
    const own = this.#projectLimits.get(name.toLowerCase());
    const used = this.#current().projects.get(name.toLowerCase()) ?? NOTHING;
    const wayOut = this.#dailyWayOut(
      own === undefined ? 'budgets.project' : 'its limit under budgets.projects',
    );
    return budgetOf('project', name, own ?? this.#parts.limits.project, used, wayOut);
  }

  #ofTask(id: string): Budget | undefined {
    const { limits, ofTasks } = this.#parts;
    if (limits.task === undefined) return undefined;
    const spend = ofTasks.of(id);
    const used = { cost: Math.round((spend?.cost ?? 0) * PER_DOLLAR), unpriced: spend?.unpriced_tokens ?? 0 };
    return budgetOf('task', id, limits.task, used, `There is room again ${onceRaised('budgets.task')}.`);
  }

  #dailyWayOut(setting: string): string {
    return `There is room again at midnight (${this.#parts.days.timeZone}), or ${onceRaised(setting)}.`;
  }

  #current(): Today {
    const { days, totals, owners } = this.#parts;
    const day = days.of(Date.now());
    if (this.#today?.day === day) return this.#today;
    const today = { day, all: NOTHING, projects: new Map<string, Used>(), unpricedModels: new Set<string>() };
    for (const row of totals.ofDay(day)) {
      const project = owners.projectOf(row)?.toLowerCase();
      today.all = sumOf(today.all, row);
      if (project) today.projects.set(project, sumOf(today.projects.get(project) ?? NOTHING, row));
      if (row.unpriced > 0) today.unpricedModels.add(row.model);
    }
    this.#today = today;
    return today;
  }
}

function sumOf(one: Used, other: Used): Used {
  return { cost: one.cost + other.cost, unpriced: one.unpriced + other.unpriced };
}

function onceRaised(setting: string): string {
  return `once you raise ${setting} in config.yaml and restart the relay`;
}

function budgetOf(
  kind: Budget['kind'],
  name: string,
  limit: number | undefined,
  { cost, unpriced }: Used,
  wayOut: string,
): Budget | undefined {
  if (limit === undefined) return undefined;
  const percent = Math.floor((cost * 100) / Math.max(1, Math.round(limit * PER_DOLLAR)));
  const state = percent >= 100 ? 'spent' : percent >= NEAR_PERCENT ? 'near' : 'ok';
  const figures = { limit, spent: cost / PER_DOLLAR, unpriced_tokens: unpriced };
  const subject = {
    day: "Today's budget",
    project: `Today's budget for ${name}`,
    task: `The budget for ${name}`,
  };
  const standing = state === 'spent' ? 'is used up' : `is at ${percent}%`;
  const text = `${subject[kind]} ${standing}: ${budgetFigures(figures).join(' of ')}.`;
  return { kind, name, ...figures, state, text, way_out: wayOut };
}
