import { expect, test } from 'vitest';
import { needsIn } from './needs.ts';

test.for([
  'NEED: a yes',
  'NEED:a yes  \r',
  'All is well.\n\n**NEED:** a yes',
  '**NEED**: a yes',
  '- NEED: a yes',
  '2. `NEED:` a yes',
  '    NEED: a yes',
  '```\ncode\n```\nNEED: a yes',
])('%j is a need', (reply) => {
  expect(needsIn(reply)).toEqual(['a yes']);
});

test.for([
  'We need: a yes',
  'It printed NEED: a yes',
  '> NEED: a yes',
  '```\nNEED: a yes\n```',
  '```\n~~~\nNEED: a yes\n```',
  'NEED:',
  'NEED: none',
  '**NEED:** Nothing.',
])('%j is none', (reply) => {
  expect(needsIn(reply)).toEqual([]);
});

test('a bare NEED: takes the lines under it', () => {
  expect(needsIn('**NEED:**\n- a yes\n- a name\n\nThat is all.')).toEqual(['- a yes\n- a name']);
});
