import { expect, test } from 'vitest';
import { printed, TTY } from '../../../test/printed.ts';
import { detect } from '../detect.ts';

const read = (output, setting) => detect(printed(output, setting));
const lastLine = (output) => output.trimEnd().split('\n').at(-1).trim();

test.each([
  ['Do you want to continue? [Y/n] ', 'y'],
  ['Is this ok [y/N]: ', 'y'],
  ['Proceed ([y]/n)? ', 'y'],
  ['Ok to proceed? (y) ', 'y'],
  ['Quit anyway? (y or n) ', 'y'],
  ['Really? [y/N]\n', 'y'],
  ['echo a?...', 'y'],
  ['Are you sure you want to continue connecting (yes/no/[fingerprint])? ', 'yes'],
  [':: Proceed with installation? [Y/n] ', 'y'],
  ['==> Continue? [y/N] ', 'y'],
  ['> Continue? [y/N] ', 'y'],
  ['# Continue? [y/N] ', 'y'],
  ['Copy to me@host: 5 files > 1 GB? [y/N] ', 'y'],
  ["rm: remove regular file 'it'\\''s: a, b'? ", 'y'],
  ["cp: replace 'b', overriding mode 0444 (r--r--r--)? ", 'y'],
])('%j is a confirm that takes "%s"', (output, yes) => {
  const { question, draft } = read(output);
  expect(question).toMatchObject({ type: 'confirm', prompt: lastLine(output) });
  expect([question.entry.replies[0], draft]).toEqual([yes, undefined]);
});

test.each([79, 80])('a command line of %i columns does not hide the question below it', (width) => {
  const command = 'bash-5.2# ./ask.sh '.padEnd(width, 'a');
  // At the very edge readline forces the wrap, and the output starts in the wrapped row.
  const typed = width === 80 ? `${command} \r` : `${command}\n`;
  for (const prompt of ['Proceed? [Y/n]', "rm: remove file 'a'?", 'Branch name:']) {
    expect(read(`${typed}${prompt} `, { command: 'bash' }).question?.prompt).toBe(prompt);
  }
  expect(read(`${typed}[INPUT_REQUIRED]\nTYPE: confirm\nMESSAGE: Deploy?\n`).question?.prompt).toBe(
    'Deploy?',
  );
  expect(read(`${command} and why? `, { command: 'bash', tty: TTY.raw }).status).toBe('idle');
});

test.each([
  ['Continue? [y/N] ^Z', undefined],
  ['Continue? [y/N] ye^C', undefined],
  ['Name: Ad^ZBo', 'Bo'],
])('in line mode, what stands before the echo of a signal in %j is no draft', (output, draft) => {
  expect(read(output)).toMatchObject({ status: 'waiting_input', draft });
});

test("a script's prompt with its default filled in is a question", () => {
  const reading = read('Branch: main', { command: 'bash', script: 'ask.sh', tty: TTY.raw });
  expect(reading).toMatchObject({ question: { prompt: 'Branch:' }, draft: 'main' });
});

test.each([
  'What is your name? ',
  'Should I use tabs or spaces? ',
  'Should I use tabs, or spaces? ',
  'Before I go on, which branch? ',
  'Country Name (2 letter code) [AU]:',
  'Install dir [usr/local/bin]: ',
  'Date (dd/mm/yyyy): ',
  'Name (press enter to skip): ',
  'Max tokens: ',
  '==> Package name: ',
  'Steps:\n1. Build\n2. Test\nProject name: ',
])('%j asks for text', (output) => {
  expect(read(output).question).toMatchObject({ type: 'text', prompt: lastLine(output), secret: false });
});

test.each([
  ['Stage this hunk [y,n,q,?]? ', ['y', 'n', 'q', '?'], ['y', 'n', 'q', '?']],
  ['Overwrite file [y/n/a]? ', ['y', 'n', 'a'], ['y', 'n', 'a']],
  ['replace a? [y]es, [n]o, [A]ll: ', ['yes', 'no', 'All'], ['y', 'n', 'A']],
  ['Colour (red/green/blue): ', ['red', 'green', 'blue'], ['red', 'green', 'blue']],
  ['[1] Build\n[2] Test\n[q] Quit\nChoice: ', ['Build', 'Test', 'Quit'], ['1', '2', 'q']],
  ['1) Install\n2) Cancel\n>', ['Install', 'Cancel'], ['1', '2']],
  ['1) red\n2) blue\n#? 7\n#? ', ['red', 'blue'], ['1', '2']],
])('%j is a choice', (output, labels, replies) => {
  const { question } = read(output);
  expect([question.options.map(({ label }) => label), question.entry.replies]).toEqual([labels, replies]);
});

test('a question may stand above its cue', () => {
  const { question } = read('Do you accept the license terms? [yes|no]\n>>> ');
  expect(question).toMatchObject({ type: 'confirm', prompt: 'Do you accept the license terms? [yes|no]' });
  expect(read('Your question:\n> why?')).toMatchObject({
    question: { prompt: 'Your question:' },
    draft: 'why?',
  });
});

test.each([
  ['[sudo] password for dev: ', { command: 'sudo', tty: TTY.raw }],
  ["dev@box's password: ", { command: 'ssh', tty: TTY.unechoed }],
  ['Kennwort ', { tty: TTY.unechoed }],
  ['GitHub token: ', {}],
])('%j is secret', (output, setting) => {
  expect(read(output, setting).question).toMatchObject({ type: 'text', secret: true });
});

test.each([
  ['dev@box:~$ echo "Continue? [y/N] ', 'bash', TTY.raw],
  ['$ ls a?', 'bash', TTY.raw],
  ['$ echo [y/N] ', 'dash', TTY.line],
  ['# ', 'ssh', TTY.raw],
  ["(reverse-i-search)`a': ", 'bash', TTY.raw],
  ["(failed reverse-i-search)`y/': echo [y/n]", 'bash', TTY.raw],
  ['box% ls\nbck-i-search: ', 'zsh', TTY.raw],
  ['Continue? [y/N]\n>>> ', 'python3', TTY.raw],
  ['Continue? [y/N]\n:', 'less', TTY.raw],
])('%j in %s is idle', (output, command, tty) => {
  expect(read(output, { command, tty }).status).toBe('idle');
});

test('words alone do not ask: the program must be listening', () => {
  expect(read('Continue? [y/N] ', { tty: TTY.busy })).toMatchObject({ status: 'running', detail: undefined });
});

test.each(['', 'Ready\n', 'Continue? [y/N] y\n'])('a reader after %j is possibly waiting', (output) => {
  expect(read(output)).toMatchObject({ status: 'running', detail: 'possibly_waiting' });
});

test('where the terminal says nothing, the words must say more', () => {
  const setting = { tty: TTY.unknown };
  expect(read('Continue? [y/N] ', setting).status).toBe('waiting_input');
  expect(read('Waiting for the database: ', setting).status).toBe('running');
  expect(read('Did you forget the .env?\n', setting).detail).toBe('possibly_waiting');
});

test('the output above a question tells it from another, and a countdown does not', () => {
  const fingerprint = (output) => read(output).question.fingerprint;
  expect(fingerprint('Drop a\nSure? [y/N] ')).not.toBe(fingerprint('Drop b\nSure? [y/N] '));
  expect(fingerprint('Reboot in 9s? [Y/n] ')).toBe(fingerprint('Reboot in 8s? [Y/n] '));
});
