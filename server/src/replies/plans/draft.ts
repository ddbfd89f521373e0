import type { Reading } from '../../detect/reading.ts';
import { RelayError } from '../../relay-error.ts';
import type { Step } from './step.ts';

const INVISIBLE = /[\s\p{Cf}\p{Variation_Selector}]/gu;
const PICTURE_TOKEN = /\[Image[^\]]{1,40}\]/g;
/** A field that scrolls shows only the end of its text. This much of it is no coincidence. */
const SHORTEST_END = 20;

const MOST_TOKENS = 4;
const HIDES_TEXT = /\[(?:Image|Pasted)[^\]]*\]/;
/** A taller draft may be scrolled, so that Beckon cannot keep all of it. */
const MOST_LINES_TO_REPLACE = 5;

/** Refuses a reply that would join a draft, unless that draft is the one that the sender agreed to replace. */
export function checkDraft({ draft, composer }: Reading, replaces: string | undefined): void {
  if (!draft) return;
  if (draft !== replaces) {
    throw new RelayError('draft_in_the_way', 'Text typed at the desk is in the way. Send it, or replace it.');
  }
  if (composer?.holdsPaste || HIDES_TEXT.test(draft) || draft.split('\n').length > MOST_LINES_TO_REPLACE) {
    throw new RelayError(
      'draft_in_the_way',
      'The text at the desk is not all in sight, so replacing would lose it.',
    );
  }
}

/** Empties a field, wherever its cursor is: back to the start of a line and over it, then the same forwards. */
export function clearDraft(isField: (now: Reading) => boolean): Step {
  return {
    keystrokes: [{ key: 'C-u' }, { key: 'BSpace' }, { key: 'C-k' }, { key: 'Delete' }],
    when: isField,
    until: (now) => isField(now) && !now.draft,
  };
}

/** Whether a field shows `text` and nothing else, however it is wrapped and wherever it is redacted. */
export function showsText(draft: string | undefined, text: string): boolean {
  if (showsWithTokens(draft ?? '', text)) return true;
  const shown = visible(draft ?? '');
  const whole = visible(text);
  if (shown.length === 0 || shown.length > whole.length) return false;
  if (shown.length < whole.length && shown.length < SHORTEST_END) return false;
  const end = whole.slice(-shown.length);
  return shown.every((character, index) => character === end[index] || character === '•');
}

/** An agent may draw the path of a picture as a token, wherever it stands. The words around it must agree. */
function showsWithTokens(draft: string, text: string): boolean {
  const pieces = visible(draft).join('').split(PICTURE_TOKEN);
  if (pieces.length === 1) return false;
  const escaped = pieces.map((piece) => piece.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'));
  const path = String.raw`.{1,1000}?\.(?:png|jpe?g|gif|webp)['"]?`;
  return (
    pieces.length <= MOST_TOKENS + 1 &&
    new RegExp(`^${escaped.join(path)}$`, 'i').test(visible(text).join(''))
  );
}

/** A draft's pictures, which an agent shows as a token or as a path, and the rest of it. */
export function splitPictures(draft = '', paths: readonly string[]): { count: number; rest: string } {
  let count = 0;
  const counted = (): string => {
    count++;
    return '';
  };
  let rest = visible(draft).join('').replace(PICTURE_TOKEN, counted);
  for (const path of paths) {
    // Quoted or escaped as each agent sees fit.
    const characters = visible(path).map((one) => `['"\\\\]*\\u{${one.codePointAt(0)?.toString(16)}}`);
    rest = rest.replace(new RegExp(`@?${characters.join('')}['"]?`, 'u'), counted);
  }
  return { count, rest };
}

function visible(text: string): string[] {
  return [...text.normalize().replace(INVISIBLE, '')];
}
