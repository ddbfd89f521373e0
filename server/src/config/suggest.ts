import { closest, distance } from 'fastest-levenshtein';

/** A sentence for someone who wrote `name` where only `known` names are allowed. */
export function suggest(name: string, known: readonly string[]): string {
  const written = name.toLowerCase().slice(0, 100);
  const nearest = closest(written, known);
  const isNear = distance(written, nearest) <= Math.max(2, nearest.length / 3);
  return isNear ? `Did you mean "${nearest}"?` : `Known here: ${known.join(', ')}.`;
}
