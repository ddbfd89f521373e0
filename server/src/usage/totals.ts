import type { Spend } from '@beckon/shared/protocol/usage';
import type { Database } from '../store/database.ts';
import { PER_DOLLAR } from './prices.ts';

/** Whose calls they were. What is unknown is empty. */
export interface Owned {
  readonly project: string;
  readonly folder: string;
}

export interface Sums {
  calls: number;
  input: number;
  cache_read: number;
  cache_write: number;
  output: number;
  cost: number;
  unpriced: number;
}

export interface TotalRow extends Owned, Sums {
  readonly agent: string;
  readonly model: string;
  readonly task: string;
}

export const SUMMED = ['calls', 'input', 'cache_read', 'cache_write', 'output', 'cost', 'unpriced'] as const;
const SUMS = SUMMED.map((column) => `total(${column}) AS ${column}`).join();

/** Reads the sums that the database keeps of the calls. */
export class Totals {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  ofDay(day: string): TotalRow[] {
    const groups = 'agent, model, project, folder, task';
    const select = `SELECT ${groups}, ${SUMS} FROM usage_totals WHERE day = ? AND calls > 0 GROUP BY ${groups}`;
    return this.#database.all<TotalRow>(select, day);
  }

  /** Undefined for a pane or a task that has made no call. */
  of(column: 'uid' | 'task', id: string): Spend | undefined {
    const sums = this.#database.get<Sums>(`SELECT ${SUMS} FROM usage_totals WHERE ${column} = ?`, id);
    return sums?.calls ? spendOf(sums) : undefined;
  }
}

export function spendOf({ input, cache_read, cache_write, output, cost, unpriced }: Sums): Spend {
  const tokens = input + cache_read + cache_write + output;
  return {
    tokens,
    cost: unpriced > 0 && unpriced === tokens ? null : cost / PER_DOLLAR,
    unpriced_tokens: unpriced,
  };
}
