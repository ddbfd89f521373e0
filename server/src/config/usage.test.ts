import { expect, test } from 'vitest';
import { configSchema } from './schema.ts';
import { usageSettings } from './usage.ts';

const settingsOf = (written: object) =>
  usageSettings({ config: configSchema.parse(written), where: (field) => field.join('.') }, '/nowhere');
const langfuse = { url: 'https://example.com', public_key: 'pk' };

test('dollars are read as people write them', () => {
  const { budgets } = settingsOf({ budgets: { day: '$20', project: '.5', task: '2.50 USD' } });
  expect(budgets).toEqual({ day: 20, project: 0.5, task: 2.5 });
});

test('without a limit there is no budget', () => {
  expect(settingsOf({ budgets: { interrupt: 'yes', projects: {} } }).budgets).toBeUndefined();
});

test.for([
  [{ budgets: { day: '1,500' } }, 'US dollars above 0'],
  [{ budgets: { day: '0' } }, 'US dollars above 0'],
  [{ budgets: { task: '€5' } }, 'US dollars above 0'],
  [{ usage: { time_zone: 'Mars/Olympus' } }, 'a time zone such as'],
  [{ usage: { prices: { mine: { input: '1' } } } }, 'for a million tokens'],
  [{ langfuse }, 'either secret_key or secret_key_file'],
  [
    { langfuse: { ...langfuse, secret_key_file: 'gone.key' } },
    'langfuse.secret_key_file: there is no such file',
  ],
] as const)('%j is refused with its cause', ([written, cause]) => {
  expect(() => settingsOf(written)).toThrow(cause);
});
