import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KEY_NAMES } from '@beckon/shared/protocol/keys';
import { expect, onTestFinished, test, vi } from 'vitest';
import { privateTmux } from '../../../test/private-tmux.ts';
import { capturePane } from './capture.ts';
import { listPanes, parsePaneRow } from './listing.ts';
import { Tmux } from './tmux.ts';
import { typeGuarded } from './typing.ts';

const WAIT = { timeout: 15_000, interval: 20 };
const ALL_ROWS = { rows: [{ top: 0, bottom: 99 }] };

/** A pane that shows what it is told to, and records its input byte for byte. */
async function openPane(cols = 80, rows = 24) {
  const server = privateTmux();
  const id = await server.open('stty raw -echo; : > got; exec cat >> got', cols, rows);
  const tmux = new Tmux(server.socket, server.env);
  onTestFinished(() => tmux.close());
  const listed = async () => parsePaneRow((await listPanes(tmux)).rows[0]);
  await vi.waitUntil(async () => (await listed()).command === 'cat', WAIT);
  const row = await listed();

  let shown = 0;
  const show = async (text) => {
    const title = String(++shown);
    writeFileSync(row.tty, `${text}\x1b]2;${title}\x07`);
    await vi.waitUntil(async () => (await listed()).title === title, WAIT);
    return capturePane(tmux, row);
  };
  const type = (capture, keystrokes = [{ text: 'y' }], guard = ALL_ROWS) =>
    typeGuarded(tmux, capture, keystrokes, guard);
  return { server, id, show, type, got: () => readFileSync(join(server.folder, 'got'), 'utf8') };
}

test('the guard tells rows apart whatever they hold', async () => {
  const { show, type } = await openPane();
  const printable = Array.from({ length: 94 }, (_, n) => String.fromCharCode(33 + n));
  const rows = [
    printable.slice(0, 47).join(''),
    printable.slice(47).join(''),
    '#{pane_id} #[fg=red] ## #, #} #(id) %d a{2} \\1 [a-z]* x;',
    `${'─'.repeat(60)}${'.'.repeat(9)}########`,
    '日本語 🙂 é\u00a0x',
    'a\tb',
  ];
  for (const row of rows) {
    const capture = await show(`\x1b[2J\x1b[H${row}\r\n`);
    expect(await type(capture), row).toBe(true);
    await show('\x1b7\x1b[H\x1b[@Z\x1b8');
    expect(await type(capture), row).toBe(false);
  }
});

test('nothing is typed once the cursor, the position or the size has changed', async () => {
  const { server, id, show, type, got } = await openPane(80, 3);
  const ask = 'Deploy?\r\n';
  const changes = [
    () => show('\x1b[C'),
    () => show(ask),
    () => server.run('resize-window', '-t', id, '-x', '70'),
  ];
  for (const change of changes) {
    const capture = await show(`\r${ask.repeat(5)}`);
    await change();
    expect(await type(capture)).toBe(false);
  }
  expect(await type(await show(''), [{ text: 'end' }])).toBe(true);
  await expect.poll(got, WAIT).toBe('end');
  expect(await server.run('list-buffers')).toBe('');
});

test('nothing is typed into a dead pane, and the server lives', async () => {
  const { server, id, show, type } = await openPane();
  await server.run('set', '-g', 'remain-on-exit', 'on');
  const capture = await show('Deploy?');
  process.kill(capture.row.pid);
  await expect.poll(() => server.run('display', '-p', '-t', id, '#{pane_dead}'), WAIT).toBe('1');
  expect(await type(capture, [{ text: 'y' }], {})).toBe(false);
  expect(await server.run('display', '-p', 'alive')).toBe('alive');
});

test('a screen too large for one command is guarded from its bottom', async () => {
  const { show, type } = await openPane(250, 99);
  const capture = await show(
    Array.from({ length: 99 }, (_, n) => `${n} ${'語(a), '.repeat(30)}`).join('\r\n'),
  );
  expect(await type(capture)).toBe(true);
  await show('\x1b7\rZ\x1b8');
  expect(await type(capture)).toBe(false);
});

test("keys arrive as a terminal sends them, in the program's cursor mode", async () => {
  const { show, type, got } = await openPane();
  await type(
    await show(''),
    KEY_NAMES.map((key) => ({ key })),
  );
  await type(await show('\x1b[?1h\x1b[?2004h'), [{ key: 'Up' }, { paste: 'a\nb' }, { text: '$"~\\;' }]);
  await expect
    .poll(got, WAIT)
    .toBe(
      '\x1b\t\x1b[Z\x1b[A\x1b[B\x1b[D\x1b[C \x7f\x1b[3~\r\x1b[1;2D\x03\x06\x0b\x13\x15\x1bOA\x1b[200~a\nb\x1b[201~$"~\\;',
    );
});

test('a capture knows which rows are wrapped', async () => {
  const { show } = await openPane(10, 8);
  const { terminal } = await show('0123456789\r\nabcd fghi klm\r\nx日本語日本語\r\n');
  expect(terminal.picture.wrapped).toEqual([false, false, true, false, true, false, false, false]);
});
