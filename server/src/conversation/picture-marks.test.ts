import { expect, test } from 'vitest';
import { takeMessage } from './agents/opencode-transcript.ts';
import { History } from './history.ts';
import { withPictureMarks } from './picture-marks.ts';

test.each([
  ['[Picture]\nlook [Image #1]', '[Picture]\nlook'],
  ['look @/src/app/.beckon-pictures/6e8a.png', 'look [Picture]'],
  ['@/my\\ app/.beckon-pictures/a.png @"/my app/.beckon-pictures/b.jpg"', '[Picture] [Picture]'],
  ['what does [Image #1] mean in @README.md?', 'what does [Image #1] mean in @README.md?'],
])('%j has one mark for each picture', (recorded, shown) => {
  expect(withPictureMarks(recorded)).toBe(shown);
});

test("OpenCode's text and picture are one entry", () => {
  const row = (id, data) => ({ id, time_created: 1, time_updated: 1, data: JSON.stringify(data) });
  const history = new History();
  takeMessage(history, row('m', { role: 'user' }), [
    row('a', { type: 'text', text: 'look [Image 1] ' }),
    row('b', { type: 'file', mime: 'image/png' }),
  ]);
  expect([history.get('m/a').text, history.get('m/b')]).toEqual(['look\n[Picture]', undefined]);
});
