/** Whose work a call was. */
export interface Spender {
  readonly agent?: string;
  readonly uid?: string;
  readonly session?: string;
  readonly task?: string;
  readonly project?: string;
}

/** One request to a model, as the API proxy saw it. No two of its counts overlap. */
export interface ProxiedCall extends Spender {
  /** The provider's own id of the message or response, by which a transcript knows the same call. */
  readonly id: string;
  readonly provider: 'anthropic' | 'openai';
  readonly model: string;
  readonly startedAt: number;
  readonly endedAt: number;
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour. */
  readonly cacheWriteHour?: number;
  readonly output: number;
}

/** What the API proxy needs of usage. */
export interface UsageApi {
  record(call: ProxiedCall): void;
  /** In words: a budget that is used up and covers this spender, whose call is then refused. It must be quick. */
  spentBudget(spender: Spender): string | undefined;
}
