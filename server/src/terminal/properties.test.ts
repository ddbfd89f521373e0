import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FRAGMENTS, repetitionOf, runs, textOf } from '../../test/hostile.ts';
import { renderLine } from './lines.ts';
import { redactText } from './redact.ts';
import { Transcript } from './transcript.ts';

const TEXT = ['a', 'word ', '日本', '🙂', 'é', '\r\n', '\r\n', '\n', '\t'];
// An accent that has lost its letter is not kept over a restart, so broken streams hold none.
const ACCENTED = 'e\u0301';
const COLOURS = ['31', '0', '1;38;5;153', '7', '44', '4:3', '38;2;1;2;3'].map((sgr) => `\x1b[${sgr}m`);
const CSI =
  'K 1K 2K J 1J A B 3C D G H 2;5H S T L M P @ X 3b 2;3r r s u ?7l ?7h 4h 4l ?6h ?6l ?25l 3g Z 20h 20l ?45h';
const MOVES = [...CSI.split(' ').map((rest) => `\x1b[${rest}`), ...'\r\b', '\x1b[H\x1b[2J'];
const HUGE = [...'STLMIZb@PX'].map((final) => `\x1b[2000000000${final}`);
const ESCAPES = [...'78MDEHc', '(0', '(B', ')0'].map((rest) => `\x1b${rest}`);
const OTHERS = [
  '\x1b]2;títle\x07',
  '\x1bkname\x1b\\',
  '\x1bPq#0\x1b\\',
  '\x1b[?1049h',
  '\x1b[?1049l',
  ...'\x0e\x0f',
];
const BROKEN = [
  '\x1b',
  '\x1b[',
  '\x1b[3',
  '\x1b]',
  '\x1bP',
  '\x18',
  '\x07',
  '\xe6',
  '\x97',
  '\xf0\x9f',
  '\xc2\x9b',
  '\xff',
];

const BODY = 'Zq7x';
const body = (length) => BODY.repeat(length / BODY.length);
const SECRETS = [
  `sk-ant-${body(32)}`,
  `sk-${body(48)}`,
  `ghp_${body(36)}`,
  `AIza${body(32)}abc`,
  `eyJ${body(12)}.${body(24)}.${body(24)}`,
  `Authorization: Bearer ${body(24)}`,
  `API_KEY=${body(32)}`,
  `postgres://app:${body(12)}@db`,
  `\r\n-----BEGIN PRIVATE KEY-----\r\n${body(64)}\r\n${body(64)}\r\n${body(8)}\r\n-----END PRIVATE KEY-----\r\n`,
].map((secret) => ` ${secret} `);

const ALL = [ACCENTED, ...TEXT, ...TEXT, ...TEXT, ...COLOURS, ...MOVES, ...HUGE, ...ESCAPES, ...OTHERS];
const asBytes = (text) => Buffer.from(text).toString('latin1');
// Streams are strings of bytes, so that a failing one can be read.
const STREAMS = {
  'of text and escape sequences': textOf(ALL.map(asBytes), 80),
  'with broken characters and sequences': textOf([...[...TEXT, ...COLOURS].map(asBytes), ...BROKEN], 40),
  // A secret that later output draws over is no longer one, so those two are kept apart.
  'with secrets': textOf([...TEXT, ...COLOURS, ...SECRETS].map(asBytes), 20),
};
const cuts = fc.array(fc.nat(), { minLength: 1, maxLength: 30, size: 'max' });

function logOf(stream, offsets, { restarts = false } = {}) {
  const ends = offsets.map((offset) => offset % (stream.length + 1)).sort((a, b) => a - b);
  const lines = [];
  let transcript = new Transcript(20, 4);
  for (const [index, end] of [...ends, stream.length].entries()) {
    if (restarts && index > 0) {
      const saved = JSON.parse(JSON.stringify(transcript.save()));
      lines.push(...transcript.journal.pending.lines);
      transcript = Transcript.restore(saved, lines);
    }
    transcript.write(transcript.decode(Buffer.from(stream.slice(ends[index - 1] ?? 0, end), 'latin1')));
  }
  transcript.settle();
  return [...lines, ...transcript.journal.pending.lines, ...transcript.liveLines().map(renderLine)];
}

test.each(Object.entries(STREAMS))('the log of a stream %s is the same however it is split', (_, streams) => {
  const property = fc.property(streams, cuts, (stream, offsets) => {
    const whole = logOf(stream, []);
    expect(logOf(stream, offsets)).toEqual(whole);
    expect(logOf(stream, [...Array(stream.length).keys()])).toEqual(whole);
  });
  fc.assert(property, runs(50));
});

test.each(Object.entries(STREAMS))('the log of a stream %s is the same across restarts', (_, streams) => {
  const property = fc.property(
    streams,
    fc.array(fc.nat(), { minLength: 1, maxLength: 4 }),
    (stream, offsets) => {
      expect(logOf(stream, offsets, { restarts: true })).toEqual(logOf(stream, []));
    },
  );
  fc.assert(property, runs(100));
});

test.each(SECRETS)('no restart lets %j into the log', (secret) => {
  for (let offset = 0; offset < secret.length; offset++) {
    const log = logOf(secret, [offset], { restarts: true });
    expect(log.join('\n'), `at ${offset}`).not.toContain(BODY);
    expect(log, `at ${offset}`).toEqual(logOf(secret, []));
  }
});

test('redaction keeps the length of any text, and changes nothing a second time', () => {
  const pieces = [...FRAGMENTS, ...SECRETS];
  const property = fc.property(fc.oneof(textOf(pieces, 30), repetitionOf(pieces, 65_536)), (text) => {
    const redacted = redactText(text);
    expect(redacted).toHaveLength(text.length);
    expect(redactText(redacted) === redacted).toBe(true);
  });
  fc.assert(property, runs(40));
});
