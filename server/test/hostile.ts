import fc from 'fast-check';

/** The same cases on every run. `PROPERTY_SEED` and `PROPERTY_SCALE` search elsewhere, and for longer. */
export function runs(count: number): { seed: number; numRuns: number } {
  const { PROPERTY_SEED = 1, PROPERTY_SCALE = 1 } = process.env;
  return { seed: Number(PROPERTY_SEED), numRuns: count * Number(PROPERTY_SCALE) };
}

/** What the parsers look for, and what their patterns repeat over. */
export const FRAGMENTS = [
  ...' \t\naA1_-.,:;!?*#$%>=/\\|"\'`()[]<{@+~─│┃╭╰━╌❯›●○•⎿…·↑✻⠋▀日🙂\u0301',
  ...[
    'a ',
    '1 ',
    '. ',
    '- ',
    '  a',
    'a-',
    'a.',
    'a/',
    'a,',
    'a:',
    '1.',
    '1) ',
    '(a)',
    '[a]',
    '[ ] ',
    'A a',
    ' · ',
  ],
  ...[
    '[INPUT_REQUIRED]\n',
    'TYPE: choice\n',
    'TYPE: text\n',
    'PROMPT: ',
    'OPTIONS:\n',
    '\n1) a',
    '\n❯ 1. Yes',
  ],
  ...[
    '[y/N] ',
    '(yes/no)',
    'Press ',
    'enter ',
    'esc to ',
    'Password: ',
    'Do you want to ',
    'user@host:',
    '? ',
  ],
  ...[
    'sk-',
    'eyJ',
    '://',
    'TOKEN=',
    'Code: ',
    '-----BEGIN PRIVATE KEY-----\n',
    '%41',
    '3s ',
    '\x1b[7m',
    '\x1b[m',
  ],
];

/** Pieces in any order. */
export function textOf(pieces: readonly string[], maxLength: number): fc.Arbitrary<string> {
  return fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));
}

/** One short piece over and over, between others: what makes a pattern backtrack. */
export function repetitionOf(pieces: readonly string[], length: number): fc.Arbitrary<string> {
  const unit = textOf(pieces, 2).filter((text) => text !== '');
  return fc
    .tuple(textOf(pieces, 3), unit, textOf(pieces, 3))
    .map(([start, middle, end]) => start + middle.repeat(Math.ceil(length / middle.length)) + end);
}
