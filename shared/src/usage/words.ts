import type { Budget, Spend } from '../protocol/usage.ts';

const UNITS = [
  [1e9, 'B'],
  [1e6, 'M'],
  [1e3, 'K'],
] as const;

export function dollarsInWords(dollars: number): string {
  if (dollars > 0 && dollars < 0.005) return 'under $0.01';
  return `$${dollars.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',')}`;
}

/** What was spent, and the limit. A limit below a cent is given as it was set. */
export function budgetFigures(budget: Pick<Budget, 'spent' | 'limit' | 'unpriced_tokens'>): [string, string] {
  const { spent, limit, unpriced_tokens } = budget;
  const inWords = (dollars: number): string =>
    limit < 0.01 && dollars > 0 && dollars < 0.01
      ? `$${dollars.toLocaleString('en', { maximumSignificantDigits: 3 })}`
      : dollarsInWords(dollars);
  return [`${inWords(spent)}${unpriced_tokens > 0 ? '+' : ''}`, inWords(limit)];
}

/** Three digits at most: 950, 12.4K, 1.2M. */
export function countInWords(count: number): string {
  const rounded = Number(count.toPrecision(3));
  const [size, letter] = UNITS.find(([unit]) => rounded >= unit) ?? [1, ''];
  return `${Number((rounded / size).toFixed(1))}${letter}`;
}

/** The cost where there is one, and else the tokens. A plus marks a cost that leaves some tokens out. */
export function spendInWords({ cost, tokens, unpriced_tokens }: Spend): string {
  if (cost === null) return `${countInWords(tokens)} tokens`;
  return `${dollarsInWords(cost)}${unpriced_tokens > 0 ? '+' : ''}`;
}

export function spendInFull({ cost, tokens, unpriced_tokens }: Spend): string {
  const used = `${countInWords(tokens)} tokens`;
  if (cost === null) return `${used}, with no known price`;
  const rest = unpriced_tokens > 0 ? `, of which ${countInWords(unpriced_tokens)} have no known price` : '';
  return `${dollarsInWords(cost)} at list prices, for ${used}${rest}`;
}
