export type LineKind = 'added' | 'removed' | 'hunk' | 'plain';

const HUNK = /^@@ .*@@/;
/** Agents put the line's number before the sign. */
const SIGN = /^(?:\s*\d+\s+)?([+-])/;
const NUMBERED_SIGN = /^\s*\d+\s+[+-]/;
const FILE_HEADER = /^(?:\+\+\+|---) /;

/** Says what each line of a context is. The dashes of a plan's list or a command's flags are not a diff. */
export function classifyLines(lines: readonly string[]): LineKind[] {
  const isDiff = lines.some((line) => HUNK.test(line) || NUMBERED_SIGN.test(line) || line.startsWith('+'));
  return lines.map((line) => (isDiff ? kindOf(line) : 'plain'));
}

function kindOf(line: string): LineKind {
  if (HUNK.test(line) || FILE_HEADER.test(line)) return 'hunk';
  const sign = SIGN.exec(line)?.[1];
  if (!sign) return 'plain';
  return sign === '+' ? 'added' : 'removed';
}
