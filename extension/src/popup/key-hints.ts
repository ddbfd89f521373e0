import { html, type TemplateResult } from 'lit';
import type { Item } from './items.ts';
import { canBeSeen, canBeWrittenTo } from './row.ts';

type Hint = readonly [keys: string, does: string];

/** The keys that do something to the selected item. */
export function keyHints(item: Item | undefined): TemplateResult[] {
  const hints: Hint[] = item
    ? [...ownHints(item), ['j k', 'move'], ['l', 'lines'], ['o', 'open']]
    : [['j k', 'select']];
  return hints.map(
    ([keys, does]) => html`<span>${keys.split(' ').map((key) => html`<kbd>${key}</kbd>`)} ${does}</span>`,
  );
}

function ownHints(item: Item): Hint[] {
  const { kind, pane } = item;
  if (kind === 'question') {
    const count = Math.min(pane.options?.length ?? (pane.pause?.cancel === false ? 1 : 2), 9);
    const digits = count > 1 ? `1–${count}` : '1';
    const takesWords = pane.option_details?.some(
      (option) => option.needs_text || (option.refuses && option.takes_text),
    );
    if (pane.input_type === 'text') return [['Enter', 'write']];
    return pane.multi
      ? [
          [digits, 'tick'],
          ['Enter', 'send'],
        ]
      : [[digits, 'answer'], ...(takesWords ? [['Enter', 'write'] as const] : [])];
  }
  const write: Hint[] = canBeWrittenTo(item) ? [['Enter', 'write']] : [];
  return canBeSeen(item) ? [...write, ['x', 'seen']] : write;
}
