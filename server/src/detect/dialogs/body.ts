import type { DialogRules } from '../agents/adapter.ts';
import type { QuestionParts } from '../question.ts';
import { readDialogText } from '../shapes/dialog-text.ts';
import { readButtons } from '../shapes/lit-choices.ts';
import { holdsCursor } from '../shapes/text-field.ts';
import { isBlank, type LayoutRow } from '../text/layout.ts';
import { UNTITLED_CHOICE } from '../text/wording.ts';
import { withoutSpaces } from '../text/wrapping.ts';
import type { DialogFrame } from './frame.ts';
import { stepOf } from './step.ts';

/** All of a dialog's question that does not depend on its control. */
export interface DialogBody extends Omit<QuestionParts, 'type' | 'entry'> {
  readonly partial: boolean;
  /** An arrow shows that its list goes on. */
  readonly scrolls: boolean;
}

/** The last of several tabs may show only the answers so far. */
const REVIEW = 'Submit these answers?';
const WRAPPED_TABS = /[✔☐☒□≡] |\s(?:Submit|Review)(?: +→)?$|→$/;
const SCROLL_ARROW = /^\s*[▲▼↑↓]$/;
const CLOSE_HINT = /(?<! ) {2,}esc$/;

export function readBody(rules: DialogRules, frame: DialogFrame): DialogBody {
  const { layout, control, above, below } = frame;
  const tabs = tabRows(rules, above);
  // A picker's search field is no part of its question.
  const isSearch = (row: LayoutRow): boolean => frame.edge === 'overlay' && holdsCursor(layout, row);
  const isFieldEdge = (row: LayoutRow): boolean =>
    row === above.at(-1) && row.rule !== undefined && row.rule !== 'box-bottom' && frame.edge !== 'rule';
  const rows = above
    .filter(
      (row) => !tabs.includes(row) && !SCROLL_ARROW.test(row.text) && !isSearch(row) && !isFieldEdge(row),
    )
    .map((row) => (frame.edge === 'overlay' ? { ...row, text: row.text.replace(CLOSE_HINT, '') } : row));
  const text = readDialogText(layout, rows, {
    hasTitle: frame.edge !== 'rule' && control.kind !== 'field',
    title: rules.title,
  });
  const hidden = [...above, ...below].filter((row) => rules.hidden.test(row.text));
  // Two commands that end alike may differ in how much of them is hidden.
  const marginalia = [...tabs, ...hidden].map((row) => row.text.replace(/[✔✓☐☒□]/g, '')).join('');
  const context = text.prompt && frame.title ? `${frame.title}\n${text.context}`.trim() : text.context;
  const preamble = rules.preamble.exec(context);
  const isFull =
    frame.edge === 'panel' && control.kind === 'lit' && isFilled(rules, frame, preamble !== null);
  return {
    ...text,
    prompt:
      text.prompt.replace(/^[△?] +| ╱+$/g, '') || frame.title || (tabs.length > 0 ? REVIEW : UNTITLED_CHOICE),
    context,
    subject: preamble?.index === 0 ? context.slice(preamble[0].length) : undefined,
    identity: `${text.identity}\n${withoutSpaces(marginalia)}`,
    partial: frame.cutOff || hidden.length > 0 || isFull,
    scrolls: [...above, ...below].some((row) => SCROLL_ARROW.test(row.text)),
    step: stepOf(tabs),
    form: 'dialog',
    rows: { top: above[0]?.y ?? control.rows.top, bottom: control.rows.bottom },
    settleMs: rules.settle_ms,
  };
}

/** The header of an agent's own questions, whose ticks change as they are answered. */
function tabRows(rules: DialogRules, rows: readonly LayoutRow[]): readonly LayoutRow[] {
  const texts = rows.filter((row) => !isBlank(row));
  const isTabs = (row: LayoutRow, index: number): boolean =>
    rules.tabs.test(row.text) ||
    (index === 0
      ? readButtons(row) !== undefined
      : texts[index - 1]?.y === row.y - 1 && WRAPPED_TABS.test(row.text));
  const end = texts.findIndex((row, index) => !isTabs(row, index));
  return texts.slice(0, end < 0 ? undefined : end);
}

/**
 * A dialog of limited height cuts its content off with no sign. It did so if no row is left to spare. One for a
 * command is no taller than that needs, so there spare rows are the command's own, and more may follow them.
 */
function isFilled(
  { most_rows }: DialogRules,
  { above, below, control }: DialogFrame,
  isCommand: boolean,
): boolean {
  const height = (below.at(-1)?.y ?? control.rows.bottom) + 2 - (above[0]?.y ?? 0);
  const spare = above.length - 1 - above.findLastIndex((row) => !isBlank(row));
  if (most_rows === undefined) return false;
  return spare > 2 ? isCommand : height >= most_rows;
}
