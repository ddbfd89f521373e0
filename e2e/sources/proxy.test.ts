// `beckon run` at the desk, with no relay.
import { execa } from 'execa';
import { describe, expect } from 'vitest';
import { beckonRun, runInTab, Tab } from '../support/terminal.ts';
import { test } from '../support/test.ts';
import { until } from '../support/world.ts';

const SHELLS = {
  bash: ['bash', '--norc', '-i'],
  zsh: ['zsh', '-f', '-i'],
  fish: ['fish', '--no-config', '-i'],
};

const line = (world, ...command) => beckonRun(world, ...command).join(' ');

test('every byte passes both ways unchanged, also a paste far larger than a terminal holds', async ({
  world,
}) => {
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 128));
  const { tab } = runInTab(
    world,
    `stty raw -echo; printf '\\033[31mready\\n'; head -c ${bytes.length} | tee got; printf over; read`,
  );
  await tab.shows('ready');
  // The tab would answer the queries among them.
  tab.terminal.write = () => {};
  await tab.paste(bytes);
  await tab.shows(/over$/);
  expect(world.read('got')).toBe(bytes.toString());
  expect(tab.output).toBe(`\x1b[31mready\n${bytes}over`);
});

test("the program has the terminal's settings and size, and hears of a resize", async ({ world }) => {
  const inner = world.write(
    'inner',
    'stty -g; trap "stty size" WINCH; stty size; while :; do sleep 0.05; done',
  );
  const tab = new Tab(world, ['sh', '-c', `stty erase ^H; stty -g; ${line(world, 'bash', inner)}`]);
  await tab.shows('30 100');
  const [outside, inside] = tab.output.split('\r\n');
  expect(inside).toBe(outside);
  tab.pty.resize(61, 17);
  await tab.shows('17 61');
});

test('a terminal that reports no size counts as 80x24', async ({ world }) => {
  await new Tab(world, ['sh', '-c', `stty rows 0 cols 0; ${line(world, 'stty', 'size')}; read x`]).shows(
    '24 80',
  );
});

test.for([
  ['exit 7', { exitCode: 7, signal: 0 }],
  ['exit 143', { exitCode: 143, signal: 0 }],
  ['exit 130', { exitCode: 130, signal: 0 }],
  ['exit 148', { exitCode: 148, signal: 0 }],
  ['kill -TERM $$', { signal: 15 }],
  ['kill -INT $$', { signal: 2 }],
  ['kill -KILL $$', { signal: 9 }],
])('it ends as the program does: %s', async ([script, ending], { world }) => {
  const { tab } = runInTab(world, script);
  expect(await tab.ended).toMatchObject(ending);
});

test('the last of the output is shown before it ends', async ({ world }) => {
  await new Tab(world, ['sh', '-c', `${line(world, 'seq', '30000')}; echo over; read x`]).shows(
    '\n30000\r\nover',
  );
});

test('Ctrl-C and a signal reach the program, which may carry on', async ({ world }) => {
  const { tab } = runInTab(
    world,
    'trap "echo int" INT; trap "exit 3" TERM; echo ready; while :; do sleep 0.05; done',
  );
  await tab.shows('ready');
  tab.type('\x03');
  await tab.shows('int');
  tab.pty.kill('SIGTERM');
  expect(await tab.ended).toMatchObject({ exitCode: 3 });
});

test.for([
  ['the program', 'kill -KILL $$'],
  ['the proxy', 'kill -KILL $(ps -o ppid= -p $PPID); sleep 60'],
])('the terminal is put back when %s is killed', async ([, killing], { world }) => {
  const inner = world.write(
    'inner',
    `stty raw; printf '\\033[?1049h\\033[?1000hready'; read -rn1; ${killing}`,
  );
  const check = 'until [ "$(stty -g)" = "$before" ]; do sleep 0.05; done; echo restored; read x';
  const tab = new Tab(world, ['sh', '-c', `before=$(stty -g); ${line(world, 'bash', inner)}; ${check}`]);
  await until('the alternate screen', () => tab.terminal.buffer.active.type === 'alternate');
  tab.type('x');
  await tab.shows('restored');
  await expect.poll(() => tab.terminal.buffer.active.type).toBe('normal');
  expect(tab.terminal.modes.mouseTrackingMode).toBe('none');
});

test('closing the tab hangs the program up', async ({ world }) => {
  const { tab } = runInTab(
    world,
    'trap "echo hup > got; exit" HUP; echo ready; while :; do sleep 0.05; done',
  );
  await tab.shows('ready');
  tab.pty.destroy();
  await expect.poll(() => world.read('got')).toBe('hup\n');
});

describe.for(Object.keys(SHELLS))('in %s', (shell) => {
  test('Ctrl-Z suspends and fg resumes, also a program that suspends itself', async ({ world }) => {
    const inner = world.write(
      'inner',
      'echo ready; read -r a; echo "got $a"; stty raw; kill -TSTP 0; stty -raw; echo back; read -r b; echo "got $b"; exit 5',
    );
    const tab = new Tab(world, SHELLS[shell]);
    const stopped = (times) => tab.shows(new RegExp(`(?:(?:[Ss]topped|suspended).*){${times}}`, 's'));
    tab.type(`${line(world, 'bash', inner)}\r`);
    await tab.shows('ready\r');
    tab.type('\x1a');
    await stopped(1);
    tab.type('fg\r');
    await until('the terminal to be taken again', async () => {
      const { stdout } = await execa('sh', ['-c', 'stty -a < "$0"', tab.pty.ptsName]);
      return stdout.includes('-isig') && stdout.includes('-opost');
    });
    tab.type('one\r');
    await tab.shows('got one');
    await stopped(2);
    tab.type(`fg; echo "status=${shell === 'fish' ? '$status' : '$?'}"\r`);
    await tab.shows('back\r');
    tab.type('two\r');
    await tab.shows(shell === 'fish' ? /got two.*status=\d/s : /got two.*status=5/s);
  });
});

test('without a terminal, input, both outputs and the status pass as they are', async ({ world }) => {
  const script = 'cat; echo out > /dev/stdout; echo err > /dev/stderr; seq 200000; exit 4';
  const { stdout, stderr, exitCode } = await world.beckon(['run', 'sh', '-c', script], { input: 'in\n' });
  const numbers = Array.from({ length: 200_000 }, (_, index) => index + 1);
  expect({ stdout, stderr, exitCode }).toEqual({
    stdout: ['in', 'out', ...numbers].join('\n'),
    stderr: 'err',
    exitCode: 4,
  });
});

test('a program that is not there, or cannot be run, is named', async ({ world }) => {
  expect(await world.beckon(['run', '--', 'nowhere'])).toMatchObject({
    exitCode: 127,
    stderr: 'beckon: "nowhere" was not found.',
  });
  expect((await world.beckon(['run', '--', world.write('plain', '')])).exitCode).toBe(126);
});
