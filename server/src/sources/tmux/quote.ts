/** One word for `sh`. */
export function shellWord(text: string): string {
  return /^[\w%+,./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Text that a tmux format gives back as it is. */
export function formatLiteral(text: string): string {
  return text.replace(/[#,}]/g, '#$&');
}

/** A format that gives a variable on one line and without tabs, which names and paths may hold. */
export function oneLine(variable: string): string {
  return `#{s/[\n\t]/ /:${variable}}`;
}

/** A format that is true when all of `conditions` are. Balanced, since tmux limits how deep formats nest. */
export function allOf(conditions: readonly string[]): string {
  if (conditions.length <= 1) return conditions[0] ?? '1';
  const half = conditions.length >> 1;
  return `#{&&:${allOf(conditions.slice(0, half))},${allOf(conditions.slice(half))}}`;
}

export function equals(format: string, expected: string | number): string {
  return `#{==:${format},${formatLiteral(String(expected))}}`;
}

/** One word for tmux's own parser, which reads the commands that `if-shell` is given. */
export function tmuxWord(text: string): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${text.replace(/[\x00-\x1f\x7f"$\\~]/g, octal)}"`;
}
