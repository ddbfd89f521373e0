import { expect, test } from 'vitest';
import { Transcript } from '../terminal/transcript.ts';
import { AskingTracker } from './asking.ts';

const PLACE = { job: 'job', size: '40x10' };
const CLEAR = '\x1b[H\x1b[2J';
const menu = (selected, extra = '') =>
  ['Deploy?', ...['Yes', 'No'].map((label, n) => `${n === selected ? '>' : ' '} ${label}`)].join('\r\n') +
  extra;
/** As Ink and inquirer take a frame away. */
const erase = (rows) => `${'\x1b[2K\x1b[1A'.repeat(rows - 1)}\x1b[2K\x1b[G`;

function ask(form, text) {
  const tracker = new AskingTracker(new Transcript(40, 10));
  const question = {
    form,
    fingerprint: 'Deploy?',
    witnesses: form === 'line' ? ['Deploy?'] : ['Deploy?', 'Yes', 'No'],
    rows: { top: 0, bottom: 2 },
  };
  tracker.write(text);
  tracker.see(question, PLACE, 0);
  return { tracker, isNew: (place = PLACE, rowsAbove = 0) => tracker.see(question, place, rowsAbove) };
}

test.each([
  ['a moved cursor', 'dialog', erase(3) + menu(1), false],
  ['a redraw after a cleared screen, with the cursor moved', 'dialog', CLEAR + menu(1), false],
  ['a redraw row by row', 'dialog', `${CLEAR}Deploy?\x1b[K\x1b[2H  Yes\x1b[K\x1b[3H> No\x1b[K`, false],
  [
    'a synchronized frame that goes to and fro',
    'dialog',
    '\x1b[?2026h\x1b[2H\x1b[Jx\x1b[HDeploy?\r\n  Yes\r\n> No\x1b[?2026l',
    false,
  ],
  ['one frame without it', 'dialog', `${erase(3)}a\r\nb${erase(2)}${menu(0)}`, true],
  ['a cleared screen and the very same again', 'dialog', CLEAR + menu(0), true],
  ['a countdown', 'line', '\rDeploy? (9s) \x1b[K', false],
  ['a key typed', 'line', 'y', false],
  ['a line feed', 'line', '\r\n\x1b[ADeploy? ', true],
  ['a cleared screen', 'line', `${CLEAR}Deploy? `, true],
])('%s, in a %s', (_, form, output, expected) => {
  const first = form === 'line' ? 'Deploy? ' : menu(0);
  // Sequences reach the tracker whole, but a frame may be cut between any two.
  for (const pieces of [[output], output.split(/(?=\x1b)/)]) {
    const { tracker, isNew } = ask(form, first);
    for (const piece of pieces) tracker.write(piece);
    expect(isNew()).toBe(expected);
  }
});

test('a program that clears and repaints all the time comes to keep its id', () => {
  const { tracker, isNew } = ask('dialog', menu(0));
  const results = Array.from({ length: 6 }, () => {
    tracker.write(CLEAR + menu(0));
    return isNew();
  });
  expect(results).toEqual([true, true, false, false, false, false]);
});

test('another place or another program is another asking, but a resize alone is not', () => {
  expect(ask('dialog', menu(0)).isNew(PLACE, 3)).toBe(true);
  expect(ask('dialog', menu(0)).isNew({ ...PLACE, job: 'other' })).toBe(true);
  expect(ask('dialog', menu(0)).isNew({ ...PLACE, size: '20x5' }, 3)).toBe(false);
});
