import type { PaneRow } from './listing.ts';

const OFF = /^(off|no|false|0)$/i;

/** Tells the panes that the user does not want watched. `ignore` holds session names, with `*` and `?`. */
export function exclusionRule(ignore: readonly string[]): (row: PaneRow) => boolean {
  const patterns = ignore.map((pattern) => {
    const literal = pattern.replace(/[$()+.[\\\]^{|}]/g, '\\$&');
    return new RegExp(`^${literal.replace(/\*+/g, '.*').replaceAll('?', '.')}$`, 'su');
  });
  return (row) => OFF.test(row.option) || patterns.some((pattern) => pattern.test(row.session));
}
