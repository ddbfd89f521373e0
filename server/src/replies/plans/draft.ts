const INVISIBLE = /[\s\p{Cf}\p{Variation_Selector}]/gu;
/** A field that scrolls shows only the end of its text. This much of it is no coincidence. */
const SHORTEST_END = 20;

/** Whether a field shows `text` and nothing else, however it is wrapped and wherever it is redacted. */
export function showsText(draft: string | undefined, text: string): boolean {
  const shown = visible(draft ?? '');
  const whole = visible(text);
  if (shown.length === 0 || shown.length > whole.length) return false;
  if (shown.length < whole.length && shown.length < SHORTEST_END) return false;
  const end = whole.slice(-shown.length);
  return shown.every((character, index) => character === end[index] || character === '•');
}

function visible(text: string): string[] {
  return [...text.normalize().replace(INVISIBLE, '')];
}
