import type { Option, Question } from '../reading.ts';
import type { LayoutRow } from '../text/layout.ts';
import { isMutedAt } from '../text/styles.ts';

const SOFT_TICK = /^\s*(?:[>❯›] )?([•✓✔]) /d;

/** Some checkboxes are only a dot or a grey tick. That shows when every option of a list has one. */
export function withSoftTicks(
  options: readonly Option[],
  rows: readonly LayoutRow[],
  multi = false,
): Pick<Question, 'options' | 'multi'> {
  const ticks = rows.map((row) => SOFT_TICK.exec(row.text));
  if (multi || !ticks.every(Boolean)) return { options, multi };
  const ticked = options.map(({ label, description }, index) => {
    const tick = ticks[index];
    const checked = tick?.[1] !== '•' && !isMutedAt(rows[index] as LayoutRow, tick?.indices?.[1]?.[0] ?? 0);
    return { label, description, checked };
  });
  return { options: ticked, multi: true };
}
