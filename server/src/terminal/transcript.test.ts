import { expect, test } from 'vitest';
import { MAX_LINE_LENGTH } from './emulator.ts';
import { renderLine } from './lines.ts';
import { Transcript } from './transcript.ts';

function feed(transcript, bytes) {
  transcript.write(transcript.decode(Buffer.from(bytes)));
  return transcript;
}

const record = (text, cols = 20, rows = 4) => feed(new Transcript(cols, rows), text);
const live = (transcript) => transcript.liveLines().map(renderLine);
const whole = (transcript) => [...transcript.journal.pending.lines, ...live(transcript)];
const numbered = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => `finding ${from + n}`);
const printed = (lines) => lines.map((line) => `${line}\r\n`).join('');

test.each([
  ['scrolling', 'a\r\n\r\nb\r\nc\r\nd\r\ne', ['a', '', 'b', 'c', 'd', 'e']],
  ['a wrapped line', `${'ab '.repeat(40)}c\r\nd`, [`${'ab '.repeat(40)}c`, 'd']],
  ['a wide character at the edge', `x${'日'.repeat(50)}\r\n`, [`x${'日'.repeat(50)}`]],
  ['a progress bar', '10%\r\x1b[2K50%\r\x1b[2K100%\r\n', ['100%']],
  ['clear', 'a\r\nb\r\n\x1b[H\x1b[Jc', ['a', 'b', 'c']],
  ['clear with the scrollback', 'a\r\n\x1b[H\x1b[2J\x1b[3Ja\r\n', ['a', 'a']],
  ['a reset', 'a\r\n\x1bcb', ['a', 'b']],
  ['a prompt redrawn on the top row', '? a\x1b[1G\x1b[0J? ab\x1b[1G\x1b[0J? abc', ['? abc']],
  ['a status line on the top row', '\r\na\r\nb\x1b7\x1b[H\x1b[2Kup\x1b8', ['up', 'a', 'b']],
  ['scrolling by command', 'a\r\nb\r\nc\x1b[2S', ['a', 'b', 'c']],
  ['a region below the top', 'top\x1b[2;3r\x1b[2Ha\r\nb\r\nc\r\nd', ['a', 'b', 'top', 'c', 'd']],
  ['the alternate screen', 'a\r\n\x1b[?1049h1\r\n2\r\n3\r\n4\r\n5\x1b[2J\x1b[?1049lb', ['a', 'b']],
  ['a window name', '\x1bkname\x1b\\a', ['a']],
  ['a window name with an accent', '\x1bknämé\x1b\\a', ['a']],
  ['a quotation mark that was encoded twice', 'aâ€\x9d\r\nb', ['aâ€', 'b']],
  ['links and titles', '\x1b]2;title\x07\x1b]8;;file:///x\x1b\\a\x1b]8;;\x1b\\', ['a']],
  ['colour over a wrap', `\x1b[1;31m${'x'.repeat(30)}\x1b[m`, [`\x1b[1;31m${'x'.repeat(30)}\x1b[0m`]],
])('%s is logged as it reads', (_, output, expected) => {
  expect(whole(record(output))).toEqual(expected);
});

test('output without a line feed is logged in pieces', () => {
  const lines = whole(record('x'.repeat(3 * MAX_LINE_LENGTH), 64));
  expect(lines.map((line) => line.length)).toEqual(Array(3).fill(MAX_LINE_LENGTH));
});

test('a resize keeps every line', () => {
  const lines = ['one '.repeat(8).trim(), 'two', 'three '.repeat(6).trim(), 'end'];
  const transcript = record(lines.join('\r\n'), 40, 6);
  transcript.resize(10, 3);
  expect(whole(transcript)).toEqual(lines);
});

test("an agent's repaint adds no line twice, even wrapped anew", () => {
  const transcript = record(printed(numbered(1, 10)), 30, 5);
  transcript.repaints = true;
  feed(transcript, `\x1b[H\x1b[2J${printed(['finding', '3', ...numbered(4, 12)])}`).settle();
  expect(whole(transcript)).toEqual(numbered(1, 12));
});

test('a repaint that fits the screen is not logged again as it scrolls off', () => {
  const transcript = record(printed(numbered(1, 10)), 30, 8);
  transcript.repaints = true;
  transcript.resize(30, 12);
  feed(transcript, `\x1b[H\x1b[2J${printed(numbered(2, 10))}`).settle();
  expect(whole(transcript)).toEqual(numbered(1, 10));
  expect(whole(feed(transcript, printed(numbered(11, 30))))).toEqual(numbered(1, 30));
});

test('what an agent wipes and does not repaint is kept', () => {
  const transcript = record(printed(numbered(1, 3)), 30, 5);
  transcript.repaints = true;
  feed(transcript, '\x1b[H\x1b[2Jfresh').settle();
  expect(whole(transcript)).toEqual([...numbered(1, 3), 'fresh']);
});

test('a dialog that a repaint takes away is logged below what stood above it', () => {
  const transcript = record(printed(['logo', 'run it', 'Proceed?', '1. Yes']), 30, 6);
  transcript.repaints = true;
  feed(transcript, `\x1b[H\x1b[2J${printed(['logo', 'run it', 'Refused'])}`).settle();
  feed(transcript, printed(numbered(1, 8)));
  expect(whole(transcript)).toEqual(['logo', 'run it', 'Proceed?', '1. Yes', 'Refused', ...numbered(1, 8)]);
});

test('the repaint after a dialog taller than the screen adds no line twice', () => {
  const dialog = ['cat <<END', 'alpha', 'beta', 'gamma', 'END', 'Proceed?'];
  const transcript = record(printed([...numbered(1, 5), ...dialog]), 30, 5);
  transcript.repaints = true;
  feed(transcript, `\x1b[H\x1b[2J${printed([...numbered(3, 5), 'Refused'])}`).settle();
  expect(whole(transcript)).toEqual([...numbered(1, 5), ...dialog, 'Refused']);
});

const snapshot = (history, rows, more = {}) => ({
  history,
  picture: { cols: 20, rows, cursor: { x: 0, y: rows.length - 1, visible: true }, alternate: false },
  modes: { region: [0, rows.length - 1], autowrap: true, pen: '' },
  depth: 'all',
  ...more,
});

test('snapshots of output that repeats itself add as many lines as the history grew by', () => {
  const ticks = (count) => Array(count).fill('tick');
  const transcript = new Transcript(20, 2);
  transcript.catchUp(snapshot(ticks(400), ['tick', '']), 'lost');
  transcript.catchUp(snapshot(ticks(300), ['tick', ''], { depth: 'shallow', grownBy: 7 }), 'lost');
  expect(transcript.journal.pending).toEqual({ lines: ticks(407), gaps: [] });
});

test('a snapshot that does not reach the log asks for more, and marks a gap only once', () => {
  const transcript = record(printed(numbered(1, 10)), 20, 2);
  expect(transcript.catchUp(snapshot(numbered(50, 60), ['a', ''], { depth: 'shallow' }), 'lost')).toBe(false);
  for (const _ of [1, 2]) transcript.catchUp(snapshot([], ['a', 'b']), 'lost');
  expect(whole(transcript)).toEqual([...numbered(1, 10), 'a', 'b']);
  expect(transcript.journal.pending.gaps).toEqual([{ before: 10, reason: 'lost' }]);
});

test.each([
  ['insert mode', 'a\x1b[4h\x1b[H', 'b'],
  ['line drawing', '\x1b(0', 'qqq'],
  ['cleared tab stops', '\x1b[3g', 'a\tb'],
  ['a letter before its accent', 'e', '\u0301'],
  ['a sequence with a control character in it', '\x1b\x07', 'ab'],
  ['cells erased in colour', '\x1b[44m\x1b[K', '\ta'],
  ['a full-screen background', '\x1b[44m\x1b[?1049h', '\ta'],
  ['a cursor sent home', 'a\x1b[H', '\x1b[Jb'],
])('a restart keeps %s', (_, before, after) => {
  const saved = JSON.parse(JSON.stringify(record(before).save()));
  expect(whole(feed(Transcript.restore(saved, []), after))).toEqual(whole(record(before + after)));
});

test.each([...'@ABCDEFGHILMPSTXZ`abde'])('a count of two thousand million for CSI %s ends', (final) => {
  const log = whole(record(`a\x1b[2000000000${final}\r\nend`));
  expect(log.at(-1)).toBe('end');
  expect(log.join('').length).toBeLessThan(100);
});

test('a secret that a restart cuts in two is masked whole, and is not in the checkpoint', () => {
  const text = `key sk-ant-${'Ab3x'.repeat(30)} end`;
  for (let at = 0; at <= text.length; at++) {
    const saved = record(text.slice(0, at)).save();
    expect(JSON.stringify(saved)).not.toContain('Ab3x'.repeat(5));
    expect(whole(feed(Transcript.restore(saved, []), text.slice(at)))).toEqual([
      `key sk-ant-${'•'.repeat(120)} end`,
    ]);
  }
});

test.each([
  ['a spinner that turns', '\x1b[H✶ Working… (4s)', true],
  ['nothing visible', '\x1b]9;TALLY=DONE\x07', false],
  ['a spinner that stops', '\x1b[H\x1b[2K', false],
  ['a question beside the spinner', '\x1b[H✶ Working… (4s)\r\nSure? [y/N]', false],
])('whether only a spinner has changed, after %s', (_, frame, expected) => {
  const transcript = record('✳ Working… (3s)\r\n');
  const marks = transcript.rowMarks();
  expect(feed(transcript, frame).hasOnlySpun(marks)).toBe(expected);
});
