import type { ConversationEntry, ToolCall } from '@beckon/shared/protocol/conversation';
import { type IconName, icon } from '@beckon/shared/ui/icons';
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { clockTime } from '@beckon/shared/ui/times';
import { html, nothing, type TemplateResult } from 'lit';
import { countChanges, renderCode } from './code.ts';
import { renderMarkdown } from './markdown.ts';

export interface EntryView {
  /** The pane's folder, which paths leave out. */
  readonly folder: string;
  readonly isOpen: boolean;
  toggle(): void;
}

const STATES: Record<ToolCall['state'], { icon: IconName; word: string }> = {
  pending: { icon: 'idle', word: 'No result yet' },
  done: { icon: 'check', word: 'Done' },
  failed: { icon: 'close', word: 'Failed or refused' },
};
const INPUT_LABELS = { command: 'Command', diff: 'Diff', text: 'Input' };

export function renderEntry(entry: ConversationEntry, view: EntryView): TemplateResult {
  const { kind, text, at, tool } = entry;
  if (tool) return renderFold(renderCallLine(entry, tool, view.folder), () => renderCall(entry, tool), view);
  switch (kind) {
    case 'user':
      return html`<p class="plain bubble"><span class="unseen">You: </span>${revealHidden(text)}</p>
        ${renderClipped(entry)}${at ? html`<time datetime=${at}>${clockTime(at)}</time>` : nothing}`;
    case 'thinking':
      return renderFold(html`<em class="grow">Thinking</em>`, () => renderMarkdown(text), view);
    case 'error':
      return html`${icon('alert')}<p class="plain">${revealHidden(text)}</p>`;
    case 'notice':
      return html`<p class="plain">${revealHidden(text)}</p>`;
    default:
      return html`${renderMarkdown(text)}${renderClipped(entry)}`;
  }
}

/** What is folded away is not drawn at all. */
function renderFold(line: unknown, body: () => unknown, { isOpen, toggle }: EntryView): TemplateResult {
  return html`<button class="fold" aria-expanded=${isOpen} @click=${toggle}>${line}${icon('next')}</button>
    ${isOpen ? html`<div class="unfolded stack">${body()}</div>` : nothing}`;
}

function renderCallLine({ text }: ConversationEntry, tool: ToolCall, folder: string): TemplateResult {
  const state = STATES[tool.state];
  const { added, removed } = countChanges(tool.format === 'diff' ? text : '');
  const summary = tool.summary.startsWith(`${folder}/`)
    ? tool.summary.slice(folder.length + 1)
    : tool.summary;
  return html`<span class="state ${tool.state}" role="img" aria-label=${state.word} title=${state.word}>${icon(state.icon)}</span>
    <span class="name clip">${nameOf(tool)}</span>
    <span class="subject grow clip ${tool.format}">${revealHidden(summary)}</span>
    ${added ? html`<span class="good">+${added}</span>` : nothing}
    ${removed ? html`<span class="bad">−${removed}</span>` : nothing}`;
}

/** Each agent has its own long names for the same two tools. */
function nameOf({ name, format }: ToolCall): string {
  if (name.startsWith('mcp__')) return name.slice('mcp__'.length).replace('__', ' · ');
  if (format === 'command') return 'Run';
  if (format === 'diff') return /write/i.test(name) ? 'Write' : 'Edit';
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

function renderCall(entry: ConversationEntry, { format, notes = [], output }: ToolCall): TemplateResult {
  const input =
    format === 'markdown' ? renderMarkdown(entry.text) : renderCode(entry.text, INPUT_LABELS[format]);
  return html`${notes.map((note) => html`<p class="note">${revealHidden(note)}</p>`)}
    ${entry.text ? input : nothing}${renderClipped(entry)}${output ? renderCode(output, 'Result') : nothing}`;
}

function renderClipped({ clipped }: ConversationEntry): TemplateResult | typeof nothing {
  return clipped ? html`<p class="note warn">The rest is too long to show.</p>` : nothing;
}
