import { icon } from '@beckon/shared/ui/icons';
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { html, type TemplateResult } from 'lit';
import { copy } from '../../clipboard.ts';

const LINE_KINDS: readonly [RegExp, string][] = [
  [/^(?:@@|\*\*\* |\\ |diff --git |(?:---|\+\+\+) (?:[ab]\/|\/dev\/null))/, 'hunk'],
  [/^\+/, 'added'],
  [/^-/, 'removed'],
];

/** A block of code under its label, with Copy. One labelled "diff" is drawn in colour. */
export function renderCode(text: string, label: string): TemplateResult {
  const shown = revealHidden(text);
  const lines = () =>
    shown.split('\n').map((line) => html`<span class="line ${kindOf(line)}">${line}\n</span>`);
  return html`<div class="code">
    <div class="row">
      <span class="grow clip">${label}</span>
      <button class="quiet" @click=${() => copy(text, label || 'Code')}>${icon('copy')} Copy</button>
    </div>
    <pre class=${label.toLowerCase() === 'diff' ? 'diff' : ''}>${label.toLowerCase() === 'diff' ? lines() : shown}</pre>
  </div>`;
}

export function countChanges(diff: string): { added: number; removed: number } {
  const kinds = diff.split('\n').map(kindOf);
  const count = (kind: string) => kinds.filter((one) => one === kind).length;
  return { added: count('added'), removed: count('removed') };
}

function kindOf(line: string): string {
  return LINE_KINDS.find(([pattern]) => pattern.test(line))?.[1] ?? '';
}
