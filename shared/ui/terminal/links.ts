/** A part of one line's plain text that leads somewhere. */
export interface Link {
  readonly start: number;
  readonly end: number;
  readonly href: string;
}

/** ASCII only, which leaves out box borders and letters that imitate others. */
const URL_CHARACTER = String.raw`[\w\-.~:/?#[\]@!$&()*+,;=%]`;
const ADDRESS = new RegExp(`\\bhttps?://[\\w[]${URL_CHARACTER}*`, 'gi');
const CONTINUATION = new RegExp(`^ *(${URL_CHARACTER}+) *$`);

/**
 * Finds the http and https addresses in each line. A full-screen program breaks a long address into
 * rows itself: one that ends in the pane's last column goes on in the next row, if that row is one word.
 */
export function findLinks(lines: readonly string[], cols: number): Link[][] {
  const links: Link[][] = lines.map(() => []);
  lines.forEach((line, row) => {
    for (const match of line.matchAll(ADDRESS)) {
      const pieces = [{ start: match.index, text: match[0] }];
      for (let end = match.index + match[0].length; end === cols; ) {
        const next = lines[row + pieces.length] ?? '';
        const text = CONTINUATION.exec(next)?.[1];
        if (!text || /^https?:/i.test(text)) break;
        pieces.push({ start: next.indexOf(text), text });
        end = next.trimEnd().length;
      }

      const href = withoutPunctuation(pieces.map(({ text }) => text).join(''));
      let left = href.length;
      pieces.forEach(({ start, text }, offset) => {
        if (left > 0) links[row + offset]?.push({ start, end: start + Math.min(left, text.length), href });
        left -= text.length;
      });
    }
  });
  return links;
}

/** Leaves to the sentence its full stop, and a bracket that the address did not open. */
function withoutPunctuation(address: string): string {
  let end = address.length;
  const belongsToSentence = (last: string) =>
    '.,;:!?*'.includes(last) ||
    (last === ')' && !address.includes('(')) ||
    (last === ']' && !address.includes('['));
  while (belongsToSentence(address.charAt(end - 1))) end--;
  return address.slice(0, end);
}
