import type { Screen } from '../../terminal/screen.ts';
import { type Control, findControl } from '../shapes/control.ts';
import { findPanel, type Panel, wholeAsPanel } from '../shapes/panel.ts';
import { isBlank, type Layout, type LayoutRow, layOut } from '../text/layout.ts';
import { findOverlay } from '../text/overlay.ts';

/** A dialog, and where its parts are. */
export interface DialogFrame {
  /** An overlay has a layout of its own. */
  readonly layout: Layout;
  readonly control: Control;
  /** From below the dialog's top edge down to the control. */
  readonly above: readonly LayoutRow[];
  /** The rows under the control, where its key hints are. */
  readonly below: readonly LayoutRow[];
  /** Its top edge has left the screen. */
  readonly cutOff: boolean;
  /** What sets it apart from the rest of the screen. */
  readonly edge: 'rule' | 'panel' | 'overlay' | 'none';
  readonly title?: string;
  readonly behindComposer?: boolean;
}

/** A dialog in a box or beside a bar, at the end of the screen. */
export function findPanelDialog(layout: Layout, pointers: readonly string[]): DialogFrame | undefined {
  const panel = findPanel(layout);
  return panel && frameOf(layout, panel, pointers, 'panel');
}

/** A dialog that floats over a full-screen program. */
export function findOverlayDialog(screen: Screen, pointers: readonly string[]): DialogFrame | undefined {
  const overlay = findOverlay(screen);
  if (!overlay) return undefined;
  const layout = layOut({ ...overlay, alternate: false });
  return frameOf(layout, findPanel(layout) ?? wholeAsPanel(layout), pointers, 'overlay');
}

function frameOf(
  layout: Layout,
  { rows, below, title, cutOff }: Panel,
  pointers: readonly string[],
  edge: DialogFrame['edge'],
): DialogFrame | undefined {
  const control = findControl(layout, rows, pointers);
  if (!control) return undefined;
  const above = rows.filter((row) => row.y < control.rows.top);
  const inside = rows.filter((row) => row.y > control.rows.bottom && !isBlank(row));
  return { layout, control, above, below: [...inside, ...below], cutOff, edge, title };
}
