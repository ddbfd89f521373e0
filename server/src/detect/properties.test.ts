import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FRAGMENTS, repetitionOf, runs, textOf } from '../../test/hostile.ts';
import { printed, TTY } from '../../test/printed.ts';
import { allRecordings, observe } from '../../test/recordings.ts';
import { BUILT_IN_ADAPTERS } from './agents/built-in.ts';
import { readScreen } from './detect.ts';
import { findMarker } from './shapes/marker.ts';

const tty = fc.constantFrom(...Object.values(TTY));
const command = fc.constantFrom('program', 'bash', 'ssh', 'claude', 'codex', 'gemini', 'opencode');
const recorded = fc.constantFrom(...allRecordings());

/** `detect` would turn a throw into "possibly waiting", so this goes around it. */
function expectReading(observation) {
  const { status, question } = readScreen(observation, BUILT_IN_ADAPTERS);
  expect(status === 'waiting_input').toBe(question !== undefined);
  if (!question) return;
  expect(question.rows.top).toBeGreaterThanOrEqual(0);
  expect(question.rows.bottom).toBeGreaterThanOrEqual(question.rows.top);
  expect(question.rows.bottom).toBeLessThan(observation.screen.rows.length);
}

test('any output on a screen of any size has a reading', () => {
  const output = fc.oneof(textOf(FRAGMENTS, 60), fc.string({ unit: 'binary', size: 'medium' }));
  const [cols, rows] = [fc.integer({ min: 1, max: 90 }), fc.integer({ min: 1, max: 30 })];
  const setting = fc.record({ tty, command, cols, rows, title: textOf(FRAGMENTS, 4) });
  fc.assert(
    fc.property(output, setting, (text, given) => expectReading(printed(text, given))),
    runs(200),
  );
});

test('a line that fills a large screen has a reading', () => {
  const setting = fc.record({ tty, command, cols: fc.constant(250), rows: fc.constant(60) });
  fc.assert(
    fc.property(repetitionOf(FRAGMENTS, 14_000), setting, (text, given) =>
      expectReading(printed(text, given)),
    ),
    runs(30),
  );
});

test('a real screen has a reading with any of its rows damaged', () => {
  const text = fc.oneof(textOf(FRAGMENTS, 6), repetitionOf(FRAGMENTS, 2000));
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(40), text), { minLength: 1, maxLength: 4 });
  const property = fc.property(recorded, damage, (recording, changes) => {
    const screen = [...recording.screen];
    const written = [...screen.keys()].filter((y) => screen[y] !== '');
    for (const [row, kept, added] of changes) {
      const y = written[row % written.length];
      screen[y] = screen[y].slice(0, kept) + added.replaceAll('\n', '');
    }
    expectReading(observe({ ...recording, screen }));
  });
  fc.assert(property, runs(300));
});

test('a marker is either whole or not found', () => {
  const rest = fc.oneof(textOf(FRAGMENTS, 30), repetitionOf(FRAGMENTS, 65_536));
  const property = fc.property(
    fc.constantFrom('text', 'choice', 'confirm'),
    rest,
    rest,
    (type, words, end) => {
      const marker = findMarker(`[INPUT_REQUIRED]\nTYPE: ${type}\nPROMPT: ${words}\n1) ${end}`.split('\n'));
      if (!marker) return;
      expect(marker.prompt).not.toBe('');
      expect(marker.replies).toHaveLength(
        { text: 0, confirm: 2, choice: marker.options.length }[marker.type],
      );
    },
  );
  fc.assert(property, runs(100));
});

// A pattern that backtracks over these runs into the limit on a test.
test.each([
  ['an open button', `<${' '.repeat(9000)}x`],
  ['a word of another script', `${'日'.repeat(40_000)}: `],
])('%s, in the widest pane that tmux has, is read', (_, text) => {
  for (const given of [TTY.line, TTY.raw])
    expectReading(printed(text, { tty: given, cols: 10_000, rows: 10 }));
});
