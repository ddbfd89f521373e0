import { expect, test } from 'vitest';
import { completeWith } from './match-call.ts';

const COMMAND = { name: 'Bash', text: 'cd /srv\nmake clean\nmake release', notes: ['ship the thing'] };
const DIFF = {
  name: 'Edit',
  text: '@@ -1,2 +1,3 @@\n-const a = 1;\n+const a = 2;\n+const b = a * 2;\n keep();',
};
const PLAN = { name: 'ExitPlanMode', text: '# Login\n\n1. Add a **users** table\n2. Add `/login`' };

test.for([
  ['its end', 'make clean\nmake release', COMMAND, ''],
  [
    'its start, under headings',
    'Reason: to ship\n\n$ cd /srv\nmake cle\nan\n[… 1 lines] ^a view all',
    COMMAND,
    'Reason: to ship\n\n',
  ],
  [
    'a description',
    'ship the thing\n... first 2 lines hidden ...\nmake release',
    COMMAND,
    'ship the thing\n',
  ],
  ['numbered rows, one wrapped', '2 +const b =\n  + a * 2;\n3  keep();\n4  more();', DIFF, ''],
  ['the rest of a row', '... 2 hidden ...\n   = 2;\n2 +const b = a * 2;', DIFF, ''],
  ['a new file', '2 second line', { name: 'Write', text: '+first line\n+second line' }, ''],
  ['rendered Markdown', '1. Add a users table\n2. Add /login', PLAN, ''],
])('a card that shows %s is completed', ([, context, call, heading]) => {
  expect(completeWith(context, call)).toBe(heading + call.text);
});

test("a dialog's remark stays below the call", () => {
  const remark = 'Redirection detected. To accept, press Shift+Tab';
  expect(completeWith(`make release\n${remark}`, COMMAND)).toBe(`${COMMAND.text}\n\n${remark}`);
});

test.for([
  ['another first line', 'rm -rf /srv\nmake release', COMMAND],
  ['another last line', 'make clean\nmake install', COMMAND],
  ['a line left out with no sign', 'cd /srv\nmake release', COMMAND],
  ['too little', 'make', COMMAND],
  ['only headings', 'Bash command', COMMAND],
  ['the rest of another row', '   = 3;\n2 +const b = a * 2;', DIFF],
  ['another sign', '2 -const b = a * 2;', DIFF],
  ['only unchanged rows', '3  keep(); and more', DIFF],
  ['other signs in a command', 'make clean; make release', COMMAND],
])('a card that shows %s is not', ([, context, call]) => {
  expect(completeWith(context, call)).toBeUndefined();
});
