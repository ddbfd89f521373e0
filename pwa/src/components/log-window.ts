// The rows around the reader are drawn, in normal flow, between two empty blocks that stand for the rest.
// Rows differ in height, so those blocks are estimates. The upper one takes up the error, and the scroll position is
// corrected only when it has grown large: setting it stops a fling on iOS.
import type { LogRows } from './log-rows.ts';

/** Well under the tallest element that any browser lays out, and where positions are still exact. */
const MAX_HEIGHT_PX = 4_000_000;
/** Drawn beyond each edge of the view, for a fling to run into. */
const SPARE_ROWS = 40;
/** Rows come and go this many at a time: each change paints all of them again. */
const STEP_ROWS = 32;
/** How far the upper block may be from its due height. */
const DRIFT_SHARE = 0.25;

export interface WindowParts {
  readonly scroller: HTMLElement;
  readonly above: HTMLElement;
  readonly lines: HTMLElement;
  readonly below: HTMLElement;
}

/** Where to go: the end, or a line to put in the middle. Without one, the reader's place is held. */
export type Goal = 'end' | number | undefined;

interface Anchor {
  readonly line: number;
  /** From the top of the view. */
  readonly offset: number;
}

/** Chooses the rows to draw before an update, and keeps what is read in its place after it. */
export class LogWindow {
  from = 0;
  to = 0;
  /** The first row in view. */
  top = 0;
  private anchor: Anchor | undefined;
  /** Undefined when the view is to be placed afresh. */
  private scrollTop: number | undefined;
  /** What was drawn last. */
  private rows: LogRows | undefined;
  private rowHeight = 1;

  plan(parts: WindowParts | undefined, rows: LogRows, rowHeight: number, goal: Goal): void {
    const height = parts?.scroller.clientHeight || innerHeight;
    const inView = Math.ceil(height / rowHeight);
    if (goal === 'end') {
      this.anchor = undefined;
      this.top = Math.max(0, rows.count - inView);
    } else if (goal === undefined) {
      const { anchor, topLine } = parts ? this.readersPlace(parts) : { anchor: undefined, topLine: 0 };
      this.anchor = anchor;
      this.top = rows.rowOf(topLine);
    } else {
      this.anchor = { line: goal, offset: Math.round(height / 2) };
      this.top = Math.max(0, rows.rowOf(goal) - Math.ceil(inView / 2));
    }
    this.scrollTop = goal === undefined ? parts?.scroller.scrollTop : undefined;
    const step = Math.floor(this.top / STEP_ROWS) * STEP_ROWS;
    this.from = Math.max(0, step - SPARE_ROWS);
    this.to = Math.min(rows.count, step + STEP_ROWS + inView + SPARE_ROWS);
    this.rows = rows;
    this.rowHeight = rowHeight;
  }

  settle({ scroller, above, lines, below }: WindowParts): void {
    const { rows, anchor, scrollTop } = this;
    if (!rows) return;
    const unit = Math.min(this.rowHeight, MAX_HEIGHT_PX / Math.max(1, rows.count));
    const due = Math.round(this.from * unit);
    setHeight(below, Math.round((rows.count - this.to) * unit));
    const row = anchor && lines.querySelector(`[data-line="${rows.lineAt(rows.rowOf(anchor.line))}"]`);
    if (!anchor || !row) {
      setHeight(above, due);
      return;
    }
    // How far below the upper block the top of the view belongs.
    const depth = row.getBoundingClientRect().top - above.getBoundingClientRect().bottom - anchor.offset;
    const fitting = scrollTop === undefined ? due : Math.round(scrollTop - depth);
    const height = Math.abs(fitting - due) <= due * DRIFT_SHARE ? fitting : due;
    setHeight(above, height);
    if (Math.abs(scroller.scrollTop - (height + depth)) >= 1) scroller.scrollTop = height + depth;
  }

  private readersPlace({ scroller, above, lines, below }: WindowParts): { anchor?: Anchor; topLine: number } {
    const view = scroller.getBoundingClientRect();
    const inView: HTMLElement[] = [];
    for (const row of lines.querySelectorAll<HTMLElement>('[data-line]')) {
      const { top, bottom } = row.getBoundingClientRect();
      if (top >= view.bottom) break;
      if (bottom <= view.top) continue;
      inView.push(row);
      if (!row.classList.contains('pending')) break;
    }
    const [first] = inView;
    // A row that is still loading will change its height.
    const steady = inView.find((row) => !row.classList.contains('pending')) ?? first;
    if (first && steady && (scroller.scrollTop > 0 || this.from === 0)) {
      const anchor = {
        line: Number(steady.dataset.line),
        offset: steady.getBoundingClientRect().top - view.top,
      };
      return { anchor, topLine: Number(first.dataset.line) };
    }
    if (scroller.scrollTop <= 0) return { topLine: 0 };

    // The reader has left the rows behind, as by dragging the scroll bar.
    const [upper, lower] = [above.getBoundingClientRect(), below.getBoundingClientRect()];
    const shareOf = ({ top, height }: DOMRect) => Math.min(1, (view.top - top) / Math.max(1, height));
    const after = (this.rows?.count ?? 0) - this.to;
    const row = view.top < lower.top ? this.from * shareOf(upper) : this.to + after * shareOf(lower);
    const line = this.rows?.lineAt(Math.floor(row)) ?? 0;
    return { anchor: { line, offset: 0 }, topLine: line };
  }
}

function setHeight(block: HTMLElement, height: number): void {
  block.style.height = `${height}px`;
}
