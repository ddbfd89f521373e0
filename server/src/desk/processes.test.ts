import { expect, test } from 'vitest';
import { Processes } from './processes.ts';

const NOW = 1_800_000_000_000;
const HOUR = 3_600_000;
const processes = new Processes(
  `    1     0 ??       3-01:00:00
  500     1 ??       1-02:00:00
  510   500 ttys003    02:00:00
  520   510 ttys003       00:07
  600   500 pts/4         05:00
  700   701 ?             00:01
  701   700 ?             00:01`,
  NOW,
);

test('a line of ancestors ends below init, and also in a ring', () => {
  expect(processes.lineOf(520)).toEqual([520, 510, 500]);
  expect(processes.lineOf(700)).toEqual([700, 701]);
});

test('a process without a terminal adds none', () => {
  expect(processes.ttysOf([520, 510, 500, 700, 999, 600])).toEqual(['/dev/ttys003', '/dev/pts/4']);
});

test('a tab that was opened later on the same device is another tab', () => {
  expect(processes.on('/dev/ttys003', NOW - HOUR)).toEqual([510]);
  expect(processes.on('/dev/pts/4', NOW - HOUR)).toEqual([]);
  expect(processes.on('/dev/pts/4', NOW)).toEqual([600]);
});
