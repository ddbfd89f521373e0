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
  // JSON.stringify leaves the C1 controls as they are.
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const lines = JSON.stringify(value, null, 2).split('\n');
  console.log(lines.map((line) => line.replace(UNPRINTABLE, escaped)).join('\n'));
}

export function warn(message: string): void {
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
