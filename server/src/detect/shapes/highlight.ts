import type { LayoutRow } from '../text/layout.ts';
import { backgroundAt, type Colour, vividness } from '../text/styles.ts';

/** Whether the text at `index` has another background than its row begins with. */
export function isHighlighted(row: LayoutRow, index: number): boolean {
  const background = backgroundAt(row, index);
  return background !== undefined && background !== backgroundAt(row, row.side ?? 0);
}

/** Which of several backgrounds marks the focus: the only one unlike `base`, or else the one that stands out. */
export function litBackground(backgrounds: readonly Colour[], base: Colour): number | undefined {
  const isUnique = (colour: Colour): boolean => backgrounds.filter((other) => other === colour).length === 1;
  const candidates = backgrounds.filter((colour) => colour !== base && isUnique(colour));
  const strength = (colour: Colour): number =>
    String(colour).startsWith('inverse') ? 256 : vividness(colour);
  const [first, second] = candidates.toSorted((one, other) => strength(other) - strength(one));
  if (first === undefined || (candidates.length > 1 && strength(first) === strength(second)))
    return undefined;
  return backgrounds.indexOf(first);
}
