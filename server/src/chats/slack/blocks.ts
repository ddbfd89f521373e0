import { cut } from '@beckon/shared/notify/question';
import type { KnownBlock, RichTextBlock } from '@slack/web-api';
import type { Button, ChatMessage, Part } from '../end.ts';

const MAX_PREVIEW_LENGTH = 300;
const MAX_LABEL_LENGTH = 75;
/** So many characters fit a button even if each is an ampersand. */
const SAFE_LABEL_LENGTH = 15;

/** Unescaped, an agent's `<!channel>` would call everybody. */
export function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Rich text is literal, so it needs no escaping. `text` is only what the notification shows. */
export function formOf({ parts, link, buttons = [] }: ChatMessage): { text: string; blocks: KnownBlock[] } {
  const elements = parts.map(elementOf);
  if (link)
    elements.push({
      type: 'rich_text_section',
      elements: [{ type: 'link', url: link, text: 'Open in Beckon' }],
    });
  const blocks: KnownBlock[] = [{ type: 'rich_text', elements }];
  if (buttons.length > 0) blocks.push({ type: 'actions', elements: buttons.map(buttonOf) });
  return { text: escaped(cut(parts.map(({ text }) => text).join('\n'), MAX_PREVIEW_LENGTH)), blocks };
}

function elementOf({ text, style }: Part): RichTextBlock['elements'][number] {
  if (style === 'code') return { type: 'rich_text_preformatted', elements: [{ type: 'text', text }] };
  const look = style === 'bold' ? { bold: true } : undefined;
  return { type: 'rich_text_section', elements: [{ type: 'text', text: `${text}\n`, style: look }] };
}

function buttonOf({ label, data }: Button) {
  const text = escaped(escaped(label).length > MAX_LABEL_LENGTH ? cut(label, SAFE_LABEL_LENGTH) : label);
  return {
    type: 'button',
    action_id: data,
    value: data,
    text: { type: 'plain_text', text, emoji: false },
  } as const;
}
