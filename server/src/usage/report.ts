import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Share, Tally, UsageReport } from '@beckon/shared/protocol/usage';
import type { TaskBriefs } from '../tasks/api.ts';
import type { Days } from './days.ts';
import type { Owners } from './owners.ts';
import { SUMMED, type Sums, spendOf, type Totals } from './totals.ts';

const MAX_SHARES = 50;
/** SQLite is synchronous, so the relay does other work after so many days. */
const DAYS_AT_ONCE = 10;

interface ReportParts {
  readonly days: Days;
  readonly totals: Totals;
  readonly owners: Owners;
  readonly tasks: TaskBriefs;
}

export type Figures = Omit<UsageReport, 'budgets' | 'warnings' | 'langfuse' | 'reading'>;

export async function figuresOf(
  { days, totals, owners, tasks }: ReportParts,
  count: number,
): Promise<Figures> {
  const by = { project: new Shares(), task: new Shares(), agent: new Shares(), model: new Shares() };
  const by_day: Figures['by_day'] = [];
  for (const [index, day] of days.last(count).entries()) {
    if (index % DAYS_AT_ONCE === DAYS_AT_ONCE - 1) await nextTurn();
    const agents = new Shares();
    for (const row of totals.ofDay(day)) {
      agents.add(row.agent, row);
      by.agent.add(row.agent, row);
      by.model.add(row.model, row);
      by.project.add(owners.projectOf(row) ?? row.folder, row);
      if (row.task) by.task.add(row.task, row);
    }
    by_day.push({ day, ...agents.total(), agents: agents.list() });
  }
  return {
    time_zone: days.timeZone,
    total: by.agent.total(),
    by_day,
    by_project: by.project.list(),
    by_task: by.task.list().map((share) => ({ ...share, title: tasks.brief(share.name ?? '')?.title })),
    by_agent: by.agent.list(),
    by_model: by.model.list(),
  };
}

class Shares {
  readonly #sums = new Map<string, Sums>();

  add(name: string, more: Sums): void {
    this.#sums.set(name, sumOf([this.#sums.get(name) ?? sumOf([]), more]));
  }

  total(): Tally {
    return tallyOf(sumOf([...this.#sums.values()]));
  }

  /** The dearest first, and last the rest as one. */
  list(): Share[] {
    const named = [...this.#sums].filter(([name]) => name);
    named.sort(([, a], [, b]) => b.cost - a.cost || spendOf(b).tokens - spendOf(a).tokens);
    const rest = sumOf([
      ...named.splice(MAX_SHARES).map(([, sums]) => sums),
      this.#sums.get('') ?? sumOf([]),
    ]);
    const shares = named.map(([name, sums]) => ({ name, ...tallyOf(sums) }));
    return rest.calls > 0 ? [...shares, { name: null, ...tallyOf(rest) }] : shares;
  }
}

function sumOf(parts: readonly Sums[]): Sums {
  const sums = { calls: 0, input: 0, cache_read: 0, cache_write: 0, output: 0, cost: 0, unpriced: 0 };
  for (const part of parts) for (const column of SUMMED) sums[column] += part[column];
  return sums;
}

function tallyOf(sums: Sums): Tally {
  const { calls, input, cache_read, cache_write, output } = sums;
  return { ...spendOf(sums), calls, input, cache_read, cache_write, output };
}
