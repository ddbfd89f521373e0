import { type Asking, makeQuestion } from '../question.ts';
import type { Option } from '../reading.ts';
import { readDialogText } from '../shapes/dialog-text.ts';
import { readOptions } from '../shapes/list-options.ts';
import { isBlank, type Layout, type LayoutRow } from '../text/layout.ts';
import { UNTITLED_CHOICE } from '../text/wording.ts';
import { withoutSpaces } from '../text/wrapping.ts';
import type { Adapter } from './adapter.ts';
import type { DialogFrame } from './dialog-frame.ts';
import { readFocusedField } from './option-field.ts';

export function readDialog(adapter: Adapter, layout: Layout, frame: DialogFrame): Asking {
  const { dialog } = adapter;
  const { list } = frame;
  const tabs = tabRows(adapter, frame.above);
  const text = readDialogText(layout, frame.above.slice(tabs.length));
  const hidden = [...frame.above, ...frame.below].filter((row) => dialog.hidden.test(row.text));
  // Two commands that end alike may differ in how much of them is hidden.
  const marginalia = [...tabs, ...hidden].map((row) => row.text.replace(/[✔☐☒]/g, '')).join('');
  const shared = {
    ...text,
    prompt: text.prompt || UNTITLED_CHOICE,
    identity: `${text.identity}\n${withoutSpaces(marginalia)}`,
    partial: frame.cutOff || list.scrolls || hidden.length > 0,
    form: 'dialog',
    rows: { top: frame.above[0]?.y ?? list.rows.top, bottom: list.rows.bottom },
    settleMs: dialog.settle_ms,
  } as const;

  const options = describeOptions(adapter, layout, frame);
  const field = readFocusedField(layout, list, options);
  if (field && !list.multi) {
    const question = makeQuestion({
      ...shared,
      type: 'text',
      // A note on "Yes" approves whatever it says, so the card must show which one is open.
      prompt: field.lead ? `${shared.prompt} ${field.lead} …` : shared.prompt,
      entry: { kind: 'field', multiline: true, of: { option: field.option, prompt: shared.prompt } },
    });
    return { question, draft: field.draft };
  }

  const digitOf = (number = 0): string | undefined =>
    dialog.digits_act && number > 0 && number < 10 ? String(number) : undefined;
  const question = makeQuestion({
    ...shared,
    type: 'choice',
    options,
    fieldAt: list.submitAt && list.submitAt - 1,
    multi: list.multi,
    entry: {
      kind: 'list',
      focus: list.focus,
      digits: list.items.map(({ number }) => digitOf(number)),
      editing: field !== undefined,
      submitAt: list.submitAt,
      noteKey: dialog.note?.key,
      behindComposer: frame.behindComposer,
    },
  });
  return { question, draft: field?.draft };
}

function describeOptions(adapter: Adapter, layout: Layout, frame: DialogFrame): Option[] {
  const { dialog } = adapter;
  const options = readOptions(layout, frame.list);
  const note = offersNotes(adapter, frame, options) ? dialog.note : undefined;
  return options.map((option) => ({
    ...option,
    ...(dialog.needs_text.test(option.label) && { takes_text: true, needs_text: true }),
    ...(note?.options.test(option.label) && { takes_text: true }),
    ...(dialog.refuses.test(option.label) && { refuses: true }),
    ...(dialog.lasting.test(option.label) && { lasting: true }),
  }));
}

/** The hint is gone while the cursor is on another option, and the card should not change with that. */
function offersNotes({ dialog }: Adapter, { list, below }: DialogFrame, options: readonly Option[]): boolean {
  const { note, needs_text } = dialog;
  if (!note || options.some(({ label }) => needs_text.test(label))) return false;
  if (note.hint.test(below.map((row) => row.text.trim()).join(' '))) return true;
  const takers = options.filter(({ label }) => note.options.test(label));
  return takers.length > 1 && !takers.includes(options[list.focus ?? -1] as Option);
}

function tabRows({ dialog }: Adapter, rows: readonly LayoutRow[]): readonly LayoutRow[] {
  const hasTabs = dialog.tabs.test(rows[0]?.text ?? '');
  return hasTabs ? rows.slice(0, Math.max(1, rows.findIndex(isBlank))) : [];
}
