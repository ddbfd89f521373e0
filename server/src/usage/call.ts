import type { Spender } from './api.ts';

/** No two overlap, but that `cacheWriteHour` is part of `cacheWrite`. */
export interface Counts {
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly cacheWriteHour?: number;
  readonly output: number;
}

/** One sighting of one request to a model. */
export interface Call extends Counts, Spender {
  readonly id: string;
  /** nameless: a transcript that lacks the provider's id, so that `id` is its own. */
  readonly witness: 'proxy' | 'transcript' | 'nameless';
  readonly at: number;
  readonly endedAt?: number;
  readonly provider: string;
  readonly model: string;
  readonly folder?: string;
  /** Its counts may still grow. */
  readonly isPartial?: boolean;
}

export function promptOf({ input, cacheRead, cacheWrite }: Counts): number {
  return input + cacheRead + cacheWrite;
}

export function tokensOf(counts: Counts): number {
  return promptOf(counts) + counts.output;
}

/** For the providers whose count of the prompt includes what was cached. */
export function splitPrompt(prompt: number, cacheRead: number, cacheWrite = 0): Omit<Counts, 'output'> {
  return { input: Math.max(0, prompt - cacheRead - cacheWrite), cacheRead, cacheWrite };
}
