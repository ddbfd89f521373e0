/** Control characters, and those that turn the direction of text around. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a pane or a device, on one line and unable to drive the terminal that shows it. */
export function printable(text: string): string {
  return text.replace(/[\t\n]+/g, ' ').replace(UNPRINTABLE, '\ufffd');
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2).split('\n').map(escapeUnprintable).join('\n'));
}

export function jsonLine(value: unknown): string {
  return escapeUnprintable(JSON.stringify(value));
}

/** JSON.stringify leaves the C1 controls as they are. */
function escapeUnprintable(json: string): string {
  return json.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

let writeWarning = printWarning;

export function warn(message: string): void {
  writeWarning(message);
}

/** The relay sends its warnings through its log. */
export function divertWarnings(write: (message: string) => void): void {
  writeWarning = write;
}

export function printWarning(message: string): void {
  console.error(`beckon: ${printableLines(message)}`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A length of time in its largest whole unit, such as "5 min". */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 2 * 86_400 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

export function age(time: string): string {
  return duration(Date.now() - Date.parse(time));
}
