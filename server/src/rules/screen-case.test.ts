import { corrected } from '@beckon/shared/client/explanation';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { allRecordings, observe, recording } from '../../test/recordings.ts';
import { detect } from '../detect/detect.ts';
import { anonymise } from './anonymise.ts';
import { screenCase } from './screen-case.ts';

const ADA = { home: '/srv/people/ada', names: ['nuc-7', 'ada', '小明'] };

test.each([
  ['ada@nuc-7:~$ ls', 'xxx@xxx-x:~$ ls'],
  ['cd /srv/people/ada/app', 'cd /xxx/xxxxxx/xxx/app'],
  ['│ in /srv/peo │\n│ ple/ada │', '│ in /xxx/xxx │\n│ xxx/xxx │'],
  ['/home/grace/src and /Users/Alan', '/home/xxxxx/src and /Users/xxxx'],
  ['Signed in as g.hopper@navy.mil', 'Signed in as x.xxxxxx@xxxx.xxx'],
  ['小明 wrote', 'ｘｘ wrote'],
  ['the adapter needs zod@4.6', 'the adapter needs zod@4.6'],
])('%j becomes %j', (text, masked) => {
  expect(anonymise(text, ADA)).toBe(masked);
  expect(stringWidth(masked)).toBe(stringWidth(text));
});

test('a case made from any recording reads as that recording does, and as its own label says', () => {
  for (const recorded of allRecordings()) {
    const saved = JSON.parse(JSON.stringify(screenCase(observe(recorded), ADA)));
    const [before, after] = [recorded, saved].map((one) => detect(observe(one)));
    expect([after.agent, after.status], recorded.name).toEqual([before.agent, before.status]);
    expect(saved.expect.options ?? []).toEqual(after.question?.options.map(({ label }) => label) ?? []);
  }
}, 60_000);

test('a correction replaces what it names', () => {
  const saved = screenCase(observe(recording('claude/permission-bash-80x24')), ADA);
  expect(corrected(saved, {})).toEqual(saved);
  expect(corrected(saved, { status: 'not_waiting' }).expect).toEqual({ status: 'not_waiting' });
  expect(corrected(saved, { type: 'confirm' }).expect.options).toBeUndefined();
  const missed = { ...saved, expect: { status: 'idle' } };
  expect(corrected(missed, { options: ['A', 'B'] }).expect).toEqual({
    status: 'waiting_input',
    input_type: 'choice',
    options: ['A', 'B'],
  });
});
