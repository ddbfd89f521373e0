import { expect, test } from 'vitest';
import { planMessage } from './message.ts';

const PATH = '/src/my app/.beckon-pictures/0123456789ab.png';
const showing = (draft) => ({
  agent: 'claude',
  status: 'idle',
  composer: { rows: { top: 0, bottom: 2 } },
  draft,
});
const steps = planMessage(showing(), { text: `Look here\n${PATH}` });

test('the words and each picture are pastes of their own', () => {
  expect(steps.flatMap(({ keystrokes }) => keystrokes)).toEqual([
    { paste: 'Look here ' },
    { paste: `'${PATH}'` },
    { key: 'Enter' },
  ]);
});

test.each([
  ['Look here [Image #3]', true],
  ['Look here [Image ...23456789ab.png]', true],
  ['[Pasted text #1 +30 lines] [Image 1]', true],
  [`Look here @${PATH.replace(' ', '\\ ')}`, true],
  [`Look here '${PATH.replace('.beckon', '\n.beckon')}'`, true],
  ['Look here', false],
  ['[Image #1]', false],
  ['Look here [Image #1] [Image #2]', false],
  ['Look here and there [Image #1]', false],
])('Enter follows %j: %s', (draft, follows) => expect(steps.at(-1).when(showing(draft))).toBe(follows));
