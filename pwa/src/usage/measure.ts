import type { Spend } from '@beckon/shared/protocol/usage';
import { countInWords, dollarsInWords } from '@beckon/shared/usage/words';

/** What the charts compare. */
export type Measure = 'cost' | 'tokens';

const KNOWN_AGENTS = ['claude', 'codex', 'gemini', 'opencode'];

export function sizeOf(spend: Spend, measure: Measure): number {
  return spend[measure] ?? 0;
}

export function amountInWords(amount: number, measure: Measure): string {
  return measure === 'cost' ? dollarsInWords(amount).replace(/\.00$/, '') : countInWords(amount);
}

export function costInWords({ cost, unpriced_tokens }: Spend): string {
  return cost === null ? 'No price' : `${dollarsInWords(cost)}${unpriced_tokens > 0 ? '+' : ''}`;
}

/** The round number at or above `largest`, for the top of a chart. */
export function scaleFor(largest: number, measure: Measure): number {
  const least = Math.max(largest, measure === 'cost' ? 0.2 : 20);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  return magnitude * ([1, 1.5, 2, 3, 4, 5, 6, 8].find((step) => step * magnitude >= least) ?? 10);
}

/** A day is a date in the relay's time zone, which the device's own must not shift. */
export function dayInWords(day: string, weekday?: 'short'): string {
  return new Date(day).toLocaleDateString([], { weekday, month: 'short', day: 'numeric', timeZone: 'UTC' });
}

/** An agent keeps its colour, whatever the period. */
export function colourOf(agent: string | null): string {
  return `series-${KNOWN_AGENTS.indexOf(agent ?? '') + 1}`;
}
