import { type Asking, makeQuestion } from '../question.ts';
import type { Option } from '../reading.ts';
import { readDialogText } from '../shapes/dialog-text.ts';
import type { ListItem } from '../shapes/list.ts';
import { readOptions } from '../shapes/list-options.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { hasDrawnCursor, isMutedAt, typedText } from '../text/styles.ts';
import { unwrap } from '../text/wrapping.ts';
import type { Adapter } from './adapter.ts';
import type { DialogFrame } from './dialog-frame.ts';

/** The words of an option that stay in front of its note. */
const NOTE_LEAD = /^(?:Yes|No),(?: |$)/;

export function readDialog(adapter: Adapter, layout: Layout, frame: DialogFrame): Asking {
  const { dialog } = adapter;
  const { list, below } = frame;
  const text = readDialogText(layout, withoutTabTicks(adapter, frame.above));
  const hidden = [...frame.above, ...below].filter((row) => dialog.hidden.test(row.text));
  const shared = {
    ...text,
    prompt: text.prompt || 'Choose an option',
    // Two commands that end alike may differ in how much of them is hidden.
    identity: [text.identity, ...hidden.map((row) => row.text.trim())].join('\n'),
    partial: frame.cutOff || list.scrolls || hidden.length > 0,
    form: 'dialog',
    rows: { top: frame.above[0]?.y ?? list.rows.top, bottom: list.rows.bottom },
    settleMs: dialog.settle_ms,
  } as const;

  const options = describeOptions(adapter, layout, frame);
  const focused = list.items[list.focus ?? -1];
  const editing = focused !== undefined && isField(layout, focused, options[list.focus ?? -1]);
  if (editing && !list.multi) {
    const lead = NOTE_LEAD.exec(focused.row.text.slice(focused.labelStart))?.[0] ?? '';
    const question = makeQuestion({
      ...shared,
      type: 'text',
      // A note on "Yes" approves whatever it says, so the card must show which one is open.
      prompt: lead ? `${shared.prompt} ${lead.trim()} …` : shared.prompt,
      entry: { kind: 'field', multiline: true, of: { option: list.focus ?? 0, prompt: shared.prompt } },
    });
    return { question, draft: fieldText(layout, focused, lead.length) };
  }

  const question = makeQuestion({
    ...shared,
    type: 'choice',
    options: editing
      ? options.with(list.focus ?? 0, {
          ...options[list.focus ?? 0],
          label: options[list.focus ?? 0]?.label ?? '',
          needs_text: true,
        })
      : options,
    multi: list.multi,
    entry: {
      kind: 'list',
      focus: list.focus,
      digits: list.items.map(({ number }) =>
        dialog.digits_act && number && number < 10 ? `${number}` : undefined,
      ),
      editing,
      submitRow: list.submitRow,
      noteKey: dialog.note?.key,
      behindComposer: frame.behindComposer,
    },
  });
  return { question, draft: editing ? fieldText(layout, focused, 0) : undefined };
}

function describeOptions({ dialog }: Adapter, layout: Layout, frame: DialogFrame): Option[] {
  const hints = frame.below.map((row) => row.text.trim()).join(' ');
  const note = dialog.note?.hint.test(hints) ? dialog.note : undefined;
  return readOptions(layout, frame.list).map((option) => ({
    ...option,
    ...(dialog.needs_text.test(option.label) && { takes_text: true, needs_text: true }),
    ...(note?.options.test(option.label) && { takes_text: true }),
    ...(dialog.refuses.test(option.label) && { refuses: true }),
    ...(dialog.lasting.test(option.label) && { lasting: true }),
  }));
}

/** The drawn cursor is left out while the terminal has no focus, so the real one counts too. */
function isField({ cursor }: Layout, item: ListItem, option: Option | undefined): boolean {
  const rows = [item.row, ...item.rest];
  const holdsCursor = rows.some((row) => row.y === cursor.y) && cursor.index >= item.labelStart;
  return (
    option?.needs_text === true || holdsCursor || rows.some((row) => hasDrawnCursor(row, item.labelStart))
  );
}

function fieldText(layout: Layout, item: ListItem, leadLength: number): string {
  const first = typedText(item.row, item.labelStart + leadLength);
  if (first === '') return '';
  const rest = item.rest.filter((row) => !isMutedAt(row, row.indent)).map((row) => typedText(row, 0));
  return unwrap([' '.repeat(item.labelStart + leadLength) + first, ...rest], layout.cols - 1);
}

function withoutTabTicks({ dialog }: Adapter, rows: readonly LayoutRow[]): readonly LayoutRow[] {
  if (!dialog.tabs.test(rows[0]?.text ?? '')) return rows;
  const end = rows.findIndex(isBlank);
  return rows.map((row, index) =>
    index < end
      ? {
          ...row,
          text: row.text
            .replace(/[✔☐☒←→]/g, '')
            .replace(/(?<=\S) +/g, ' ')
            .trimEnd(),
        }
      : row,
  );
}
