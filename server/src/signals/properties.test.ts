import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { FRAGMENTS, repetitionOf, runs, textOf } from '../../test/hostile.ts';
import { TTY } from '../../test/printed.ts';
import { detect } from '../detect/detect.ts';
import { StreamDecoder } from '../terminal/stream-decoder.ts';
import { Transcript } from '../terminal/transcript.ts';
import { SETTLE_MS } from './pending.ts';
import { splitAtSignals } from './sequences.ts';
import { Signals } from './signals.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const FRAMING = [
  '\x1b]9;TALLY=',
  '\x1b]9;BECKON=',
  '\x1b]7501;',
  '\x1bPtmux;\x1b',
  '\x07',
  '\x1b\\',
  '\x1b',
  '\x1b[',
];
const KEYS = ['kind', 'pid', 'choices', 'id', 'agent', 'phase', 'code', '__proto__'];
const VALUES = [
  'yn',
  'menu',
  'text',
  'constructor',
  '1',
  ',',
  '%',
  '%1b',
  '%0a',
  '%ff',
  '%E2%80%AE',
  'a',
  '日',
  '=',
];

const value = fc.oneof(textOf(VALUES, 1), textOf(VALUES, 6), repetitionOf(VALUES, 2000));
const fields = fc.array(fc.tuple(fc.constantFrom(...KEYS), value), { maxLength: 4 });
const event = fc.constantFrom('BEGIN', 'WORKING', 'PENDING', 'PENDING', 'PROMPT_ACK', 'ERROR', 'DONE', 'x');
const sentinel = fc
  .tuple(event, fields)
  .map(([name, pairs]) => `\x1b]9;TALLY=${name} ${pairs.map((pair) => pair.join('=')).join(' ')}\x07`);
const outputs = fc.array(fc.oneof(sentinel, sentinel, textOf([...FRAGMENTS, ...FRAMING], 10)), {
  maxLength: 6,
});

test('the pieces of any output add up to it', () => {
  const property = fc.property(repetitionOf([...FRAMING, ...VALUES, ';', ' '], 65_536), (output) => {
    const pieces = splitAtSignals(output).map(({ text }) => text);
    expect(pieces.join('') === output).toBe(true);
  });
  fc.assert(property, runs(50));
});

test('the same sentinels are heard however the bytes are split', () => {
  const heardIn = (bytes, size) => {
    const decoder = new StreamDecoder();
    const heard = [];
    for (let at = 0; at < bytes.length; at += size)
      heard.push(...splitAtSignals(decoder.decode(bytes.subarray(at, at + size))));
    return heard.flatMap((piece) => piece.sentinel ?? []);
  };
  const property = fc.property(outputs, fc.integer({ min: 1, max: 50 }), (parts, size) => {
    const bytes = Buffer.from(parts.join(''));
    expect(heardIn(bytes, size)).toEqual(heardIn(bytes, bytes.length));
  });
  fc.assert(property, runs(60));
});

test('whatever a program says, no control character reaches a card or a pane', () => {
  const property = fc.property(outputs, (parts) => {
    const signals = new Signals();
    const transcript = new Transcript(40, 8);
    for (const part of parts.flatMap((text) => [text, ''])) {
      const text = transcript.decode(Buffer.from(part));
      signals.hear(text, false);
      transcript.write(text);
      const observation = { screen: transcript.screen(), title: '', command: 'deploy', tty: TTY.line };
      signals.see(detect(observation), observation, 'job');
      const { agent, summary, question } = signals.rank(detect(observation), observation);
      const labels = question?.options.map(({ label }) => label);
      expect([agent, summary, question?.prompt, labels, question?.entry.replies].join()).not.toMatch(
        /\p{Cc}/u,
      );
      vi.advanceTimersByTime(SETTLE_MS);
    }
  });
  fc.assert(property, runs(100));
});
