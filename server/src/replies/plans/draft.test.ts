import { expect, test } from 'vitest';
import { showsText } from './draft.ts';

test.each([
  ['see [Image plain.png] ok', 'see @/pictures/plain.png ok', true],
  ['[Image #1] (why?)', '/pictures/a.jpg (why?)', true],
  ['see [Image plain.png] ok', 'see @/pictures/plain.png not ok', false],
  ['[Image #1]', 'no picture', false],
])('%j shows %j: %s', (draft, text, shows) => expect(showsText(draft, text)).toBe(shows));
