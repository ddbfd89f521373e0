export const PICTURE = '[Picture]';

/** What an agent's composer shows in a picture's place. */
const PLACEHOLDER = / ?\[Image #?\d+\]/g;
/** A mention of a picture that the relay saved. Spaces in its path are escaped or quoted. */
const MENTION =
  /@(?:"[^"\n]{0,500}\.beckon-pictures\/\w+\.\w+"|(?:\\.|[^\s\\]){0,500}\.beckon-pictures\/\w+\.\w+)/g;

/** A user's message with one mark for each picture, however its agent recorded them. */
export function withPictureMarks(text: string): string {
  let attached = text.split(PICTURE).length - 1;
  const marked = text.replace(PLACEHOLDER, (placeholder) => (attached-- > 0 ? '' : placeholder));
  return text.includes('.beckon-pictures/') ? marked.replace(MENTION, PICTURE) : marked;
}
