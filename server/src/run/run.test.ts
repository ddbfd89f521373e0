import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Backlog } from './backlog.ts';
import { isFromPerson } from './desk-keys.ts';
import { Marks } from './marks.ts';
import { Modes } from './modes.ts';

const cuts = fc.array(fc.nat(200));
const SEEDED = { seed: 1 };

function split(text, places) {
  const bytes = Buffer.from(text);
  const ends = [...places.toSorted((one, other) => one - other), bytes.length];
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}

test("the leader's words come out of the output however that is split", () => {
  const property = fc.property(cuts, (places) => {
    const marks = new Marks();
    const text = `a\x1b\x1b]${marks.name};job 7\x07\x1b]0;title\x07b\x1b]${marks.name};ended 0 exit\x07`;
    const pieces = split(text, places).flatMap((chunk) => [...marks.split(chunk)]);
    const shown = pieces.map((piece) => (Array.isArray(piece) ? `<${piece}>` : piece.toString())).join('');
    expect(shown).toBe('a\x1b<job,7>\x1b]0;title\x07b<ended,0,exit>');
  });
  fc.assert(property, SEEDED);
});

test('modes and the title are followed however the output is split', () => {
  const text =
    '\x1b[?1049h\x1b[?25l\x1b[?1;2004h\x1b[>1u\x1b[>1u\x1b[<u\x1b[>4;2m\x1b]2;Zoë\x1b\\\x1b[?1l\x1b[?12h';
  const property = fc.property(cuts, (places) => {
    const modes = new Modes();
    for (const chunk of split(text, places)) modes.follow(chunk);
    expect([modes.title, modes.bracketsPaste, modes.applicationCursorKeys]).toEqual(['Zoë', true, false]);
    expect(modes.redo).toBe('\x1b[?1049h\x1b[?25l\x1b[?2004h');
    expect(modes.undo).toBe('\x1b[<1u\x1b[>4m\x1b[?2004l\x1b[?25h\x1b[?1049l\x1b[0m');
    modes.follow(Buffer.from(modes.undo));
    expect(modes.undo).toBe('');
  });
  fc.assert(property, SEEDED);
});

test('the backlog keeps the latest output, and no read crosses a resize', () => {
  const backlog = new Backlog({ cols: 80, rows: 24 }, 8);
  backlog.add(Buffer.from('0123456'));
  backlog.resize({ cols: 40, rows: 24 });
  backlog.add(Buffer.from('789a'));
  const read = [];
  for (let offset = backlog.start; offset < backlog.end; offset += read.at(-1)[1].length)
    read.push([backlog.sizeAt(offset).cols, backlog.read(offset, 100).toString()]);
  expect(read).toEqual([
    [80, '3456'],
    [40, '7'],
    [40, '89a'],
  ]);
});

test.for([
  ['a', true],
  ['\x1b', true],
  ['\x1b[A', true],
  ['\x1b[13;2u', true],
  ['\x1b[<0;3;4M', true],
  ['\x1b[Iy', true],
  ['\x1b[O', false],
  ['\x1b[12;1R\x1b[?62;22c', false],
  ['\x1b]11;rgb:0000/0000/0000\x1b\\', false],
  ['\x1b[<35;3;4M', false],
])('whether %j is from a person', ([input, expected]) => {
  expect(isFromPerson(Buffer.from(input))).toBe(expected);
});
