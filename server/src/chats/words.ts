// Text as a chat can carry it.
import { revealHidden } from '@beckon/shared/ui/pane-words';
import { redactText } from '../terminal/redact.ts';
import type { ChatMessage, Part } from './end.ts';

/** In UTF-16 units. With a title, an outcome and a link it stays within Telegram's 4096, and Slack's 3000 a part. */
export const MAX_BODY_LENGTH = 2900;
export const MAX_LINE_LENGTH = 300;
const MAX_TITLE_LENGTH = 120;
const MAX_PAGES = 4;

/** Secrets are masked, and what a service would drop or refuse is made visible. */
export function shown(text: string): string {
  return revealHidden(redactText(text))
    .replaceAll('\r\n', '\n')
    .replace(/[^\P{Cc}\n\t]|\p{Surrogate}/gu, (odd) => `<U+${odd.charCodeAt(0).toString(16).toUpperCase()}>`);
}

/** Cuts between characters, to a length in UTF-16 units. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${startOf(text, length - 1)}…`;
}

export function line(text: string, length = MAX_LINE_LENGTH): string {
  return clip(shown(text).replace(/\s+/g, ' ').trim(), length);
}

export function title(text: string): Part {
  return { text: line(text, MAX_TITLE_LENGTH) || 'Beckon', style: 'bold' };
}

/** Text of any length as a few messages, of which the first has the title and the last the link. */
export function pages(heading: string | undefined, text: string, link?: string): ChatMessage[] {
  const bodies: string[] = [];
  let rest = shown(text).trim();
  while (rest.length > MAX_BODY_LENGTH && bodies.length < MAX_PAGES - 1) {
    const most = startOf(rest, MAX_BODY_LENGTH);
    const lineEnd = most.lastIndexOf('\n');
    const body = lineEnd > MAX_BODY_LENGTH / 2 ? most.slice(0, lineEnd) : most;
    bodies.push(body);
    rest = rest.slice(body.length).replace(/^\n+/, '');
  }
  bodies.push(clip(rest, MAX_BODY_LENGTH));
  return bodies.map((body, index) => ({
    parts: withText([...(heading !== undefined && index === 0 ? [title(heading)] : []), { text: body }]),
    link: index === bodies.length - 1 ? link : undefined,
  }));
}

export function withText(parts: readonly Part[]): Part[] {
  return parts.filter(({ text }) => text.trim() !== '');
}

function startOf(text: string, length: number): string {
  return text.slice(0, Math.max(0, length)).replace(/\p{Surrogate}$/u, '');
}
