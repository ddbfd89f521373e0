import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';

/** What stands inside a box, or beside one bar. */
export interface Panel {
  readonly rows: readonly LayoutRow[];
  /** The rows with text under it. */
  readonly below: readonly LayoutRow[];
  /** The words set into a box's top edge. */
  readonly title: string;
  /** Its top has left the screen. */
  readonly cutOff: boolean;
}

/** A status line, a warning or wrapped key hints may stand under a dialog. */
const MOST_ROWS_BELOW = 6;
export const BAR_END = '╹';

/** The lowest panel, if it is near the end of the screen. */
export function findPanel(layout: Layout): Panel | undefined {
  const { rows } = layout;
  const last = rows.findLast((row) => row.bar !== undefined || row.depth > 0 || row.rule === 'box-bottom');
  if (!last) return undefined;
  const below = rows.slice(last.y + 1).filter((row) => !isBlank(row));
  if (below.length > MOST_ROWS_BELOW || below[0]?.text.trimStart().startsWith(BAR_END)) return undefined;

  const above = rows.slice(0, last.y);
  if (last.bar !== undefined) {
    const edge = above.findLastIndex((row) => row.bar !== last.bar);
    return {
      rows: rows.slice(edge + 1, last.y + 1),
      below,
      title: '',
      cutOff: edge < 0 && rows.length >= layout.height - 1,
    };
  }
  const edge = above.findLast((row) => row.depth === 0 && row.rule === 'box-top');
  const inside = rows.slice((edge?.y ?? -1) + 1, last.depth > 0 ? last.y + 1 : last.y);
  const title = edge?.text.replace(/[\u2500-\u257f|]/g, '').trim() ?? '';
  return { rows: inside, below, title, cutOff: edge === undefined };
}

/** All of an overlay that has no border. */
export function wholeAsPanel({ rows }: Layout): Panel {
  const top = rows.findIndex((row) => !isBlank(row));
  return { rows: rows.slice(top), below: [], title: '', cutOff: false };
}
