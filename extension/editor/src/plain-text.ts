// The editor reads markup in its labels and messages. A pane's words must stay text.
import { revealHidden } from '@beckon/shared/ui/pane-words';

/** A quick pick cuts a longer row off, and cannot wrap it. */
const ROW_LENGTH = 64;

/** For a quick pick, which would draw the `$(whoami)` of a command as an icon, and so hide it. */
export function withoutIcons(text: string): string {
  return revealHidden(text).replace(/\$\([a-z\d-]+(~[a-z]+)?\)/gi, '\\$&');
}

/** For a message, in which `[words](command:…)` would be a link that runs the command. */
export function withoutLinks(text: string): string {
  return revealHidden(text).replaceAll('](', '] (');
}

/** Breaks text into rows that a quick pick shows whole, after a space where there is one. */
export function rowsOf(text: string): string[] {
  const row = new RegExp(
    `.{1,${ROW_LENGTH}}$|.{${ROW_LENGTH / 2},${ROW_LENGTH - 1}} |.{${ROW_LENGTH}}`,
    'gsu',
  );
  const lines = revealHidden(text).replaceAll('\t', '  ').split(/\r?\n/);
  return lines.filter((line) => line.trim() !== '').flatMap((line) => line.match(row) ?? []);
}
