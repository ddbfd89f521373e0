import { expect, test } from 'vitest';
import { countInWords, dollarsInWords, spendInWords } from './words.ts';

test('a sum that is not nothing never reads as nothing', () => {
  expect([0, 0.004, 0.006, 1234567.891].map(dollarsInWords)).toEqual([
    '$0.00',
    'under $0.01',
    '$0.01',
    '$1,234,567.89',
  ]);
});

test('a count that rounds up takes the next unit', () => {
  expect([0, 999, 1000, 12_449, 999_600, 2.5e9].map(countInWords)).toEqual([
    '0',
    '999',
    '1K',
    '12.4K',
    '1M',
    '2.5B',
  ]);
});

test('a cost says when it leaves tokens out', () => {
  expect(spendInWords({ tokens: 2000, cost: 1, unpriced_tokens: 500 })).toBe('$1.00+');
  expect(spendInWords({ tokens: 2000, cost: null, unpriced_tokens: 2000 })).toBe('2K tokens');
});
