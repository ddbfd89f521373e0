import type { OptionDetail } from '@beckon/shared/protocol/pane';

/** The prompt of options that come with no question. */
export const UNTITLED_CHOICE = 'Choose an option';

const KEY = String.raw`(?:esc(?:ape)?|enter|return|space(?:bar)?|tab|arrow[- ]keys|arrows|(?:ctrl|shift|alt)[+-]\w+)`;
const KEY_HINT = new RegExp(
  String.raw`(?:^|[·•|(\[,] ?| {2})(?:press |use )?(?:<?${KEY}>?(?::| to | [a-z]+(?: ?[·•|]| {2}|$))|[↑↓←→⏎↵⇆]{1,2}(?:/[↓→])? +[\w↑]|use arrow)`,
  'i',
);

/** A row such as "↑/↓ to navigate · enter to select", whatever its verbs. */
export function isKeyHint(text: string): boolean {
  return KEY_HINT.test(text.trim());
}

const LEADING_KEY = new RegExp(`^(?:${KEY}(?: |$)|[↑↓←→⏎↵⇆])`);

/** A piece of a row that is a key and what it does, such as "esc cancel". Buttons start with a capital. */
export function startsWithKey(text: string): boolean {
  return LEADING_KEY.test(text);
}

const SECRET =
  /\b(?:pass(?:word|phrase|code)|pin|secret|token|otp|(?:2fa|mfa|two-factor|one-time|verification) code|(?:api|access|licen[cs]e)[ _-]?key)\b|密码|パスワード/i;
const ABOUT_A_SECRET = /\b(?:password|secret|token|key) (?:name|file|path|length|limit|id|type|hint)\b/i;

export function asksForSecret(prompt: string): boolean {
  return SECRET.test(prompt) && !ABOUT_A_SECRET.test(prompt);
}

const REFUSAL = /^(?:no(?:$|[,.]| \(| thanks)|(?:deny|reject|decline|cancel|abort|quit|exit)(?:$|[,.]| \())/i;
const LASTING =
  /\balways\b|don['’]t ask again|\bremember (?:this|my)\b|\b(?:this|for(?: the)?) session\b|^(?:yes to )?all$/i;

/** What an option's own words say about it, in any program. */
export function meaningOf(label: string): OptionDetail {
  if (REFUSAL.test(label)) return { refuses: true };
  return LASTING.test(label) ? { lasting: true } : {};
}

const TIMER =
  /\b(?:in|after|within) \d+ ?(?:s|secs?|seconds?)\b|\b\d+ ?(?:s|seconds?) (?:left|remaining)\b|\(\d+s\)|[\u2800-\u28ff]/gi;

/** Takes out countdowns and spinners, which change while a question stands. */
export function withoutTimers(text: string): string {
  return text.replace(TIMER, '');
}

const LONGEST_SUMMARY = 200;

export function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  if (line.length <= LONGEST_SUMMARY) return line;
  return `${[...line].slice(0, LONGEST_SUMMARY - 1).join('')}…`;
}
