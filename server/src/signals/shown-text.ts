import { oneLine } from '../detect/text/wording.ts';
import { redactText } from '../terminal/redact.ts';

const MAX_LINE_LENGTH = 1000;
/** What a terminal would have acted on, or would hide or turn around. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text that did not come by way of the screen, made as safe as text that did. */
export function shownText(text: string): string {
  return redactText(text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\ufffd'));
}

export function shownLine(text: string): string {
  return oneLine(shownText(text)).slice(0, MAX_LINE_LENGTH);
}
