import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { violations } from '../support/accessibility.ts';
import { attach, attachProcesses, openSocket, openTerminalIn, refusalOf } from '../support/attach.ts';
import { button, DESKTOP, goTo, see, test } from '../support/browser.ts';
import { attachClient, shownPanes } from '../support/desk.ts';
import { openProxy } from '../support/proxy.ts';
import { sh, type World } from '../support/world.ts';

const ECHO = 'while read -r line; do echo "got $line"; done';

/** A session of three windows. The agent is in neither the current window nor its own window's active pane. */
async function crowdedSession(world: World) {
  world.env.TMPDIR = join(world.dir, 'tmp');
  mkdirSync(world.env.TMPDIR);
  await world.start();
  const agent = await world.open(ECHO, { session: 'work' });
  await world.tmux('split-window', '-h', '-l', '27', '-t', agent.id, 'exec sleep 900');
  for (const name of ['last', 'current'])
    await world.tmux('new-window', '-t', 'work:', '-n', name, 'exec sleep 900');
  await world.tmux('set-environment', '-t', 'work', 'SSH_AUTH_SOCK', '/the/users/agent');
  await agent.listed();
  return agent;
}

async function stateOfTmux(world: World): Promise<string[]> {
  const windows = '#{window_id} #{window_active}#{window_last_flag}#{window_zoomed_flag} #{window_layout}';
  const format = `#{session_name} #{session_attached} #{session_group} ${windows} #{window-size} #{pane_id} #{pane_active}`;
  const rows = await world.tmux('list-panes', '-a', '-F', format);
  const options = await world.tmux('show-options', '-w', '-t', 'work:0');
  return [...rows.split('\n'), options, await world.tmux('show-environment', '-t', 'work')];
}

async function expectNothingLeft(world: World, before: string[]): Promise<void> {
  await expect.poll(() => attachProcesses(world)).toEqual([]);
  await expect.poll(() => stateOfTmux(world)).toEqual(before);
  await expect.poll(() => readdirSync(world.env.TMPDIR)).toEqual([]);
}

test('the app opens a terminal on the very pane, and closing it leaves tmux as it was', async ({
  world,
  visit,
}) => {
  const agent = await crowdedSession(world);
  const before = await stateOfTmux(world);
  const { uid } = await agent.get();
  const proxy = await openProxy(world, '/beckon/');
  const page = await visit({ device: DESKTOP, base: proxy.url });
  await goTo(page, `#/panes/${uid}`);
  const { frame, screen } = await openTerminalIn(page);

  await expect.poll(() => shownPanes(world)).toEqual([agent.id]);
  await page.keyboard.type('héllo\n');
  await expect.poll(screen).toContain('got héllo');
  // One paste is more than a message to the relay may hold.
  await frame.evaluate(() => window.term.paste(`${'ü'.repeat(1500)}end\n`));
  await expect
    .poll(() => world.tmux('capture-pane', '-pJ', '-S', '-200', '-t', agent.id))
    .toContain(`got ${'ü'.repeat(1500)}end`);
  expect(await frame.evaluate(() => origin)).toBe('null');
  await expect(frame.evaluate(() => localStorage.length)).rejects.toThrow('sandboxed');
  expect((await attachProcesses(world)).length).toBeGreaterThan(0);

  await button(page, 'Close').click();
  await expectNothingLeft(world, before);
  await goTo(page, '#/audit');
  await see(page, 'Opened a terminal');

  await goTo(page, `#/attach?pane=${uid}`);
  await see(page, 'A real terminal');
  expect(await violations(page)).toEqual([]);
  expect(await attachProcesses(world), 'an address alone attaches nothing').toEqual([]);
  await button(page, 'Attach').click();
  await expect.poll(() => shownPanes(world)).toEqual([agent.id]);
  await page.close();
  await expectNothingLeft(world, before);
});

test.for(['SIGTERM', 'SIGKILL'])('nothing outlives a relay that gets %s', async (signal, { world }) => {
  const agent = await crowdedSession(world);
  await world.tmux('resize-pane', '-Z', '-t', 'work:0.1');
  const before = await stateOfTmux(world);
  const terminal = await attach(world, { pane: agent.id });
  terminal.type('one\r');
  await terminal.shows('got one');
  const unused = await world.api('POST', '/attach', { pane: '%0' });
  expect(unused.status).toBe(201);
  await world.stop(signal);
  await expectNothingLeft(world, before);
});

test('a terminal at the desk keeps its size, and its place once someone has used it', async ({ world }) => {
  const agent = await crowdedSession(world);
  const desk = await attachClient(world, 'work');
  await world.tmux('set-option', '-t', 'work', 'destroy-unattached', 'on');
  const sizeOf = (target) => world.tmux('display', '-p', '-t', target, '#{window_width}x#{window_height}');
  const [size, shown] = [await sizeOf('work:'), await shownPanes(world)];

  const first = await attach(world, { pane: agent.id });
  first.type('one\r');
  await first.shows('got one');
  expect(await sizeOf(agent.id)).toBe(size);
  first.socket.close();
  await expect.poll(() => shownPanes(world)).toEqual(shown);

  const second = await attach(world, { pane: agent.id });
  const pressedAt = () =>
    world.tmux('list-clients', '-F', '#{client_activity}').then((all) => all.split('\n')[0]);
  const quietSince = await pressedAt();
  await expect
    .poll(() => {
      desk.type('x');
      return pressedAt();
    })
    .not.toBe(quietSince);
  // "Open terminal" is for the desk, though the browser's client was used later.
  second.type('two\r');
  await second.shows('two');
  const { body } = await world.api('POST', `${agent.path}/open-terminal`, {});
  expect(body.message).toContain(
    await world.tmux('list-clients', '-F', '#{client_tty}').then((all) => all.split('\n')[0]),
  );
  second.socket.close();
  await expect.poll(() => attachProcesses(world)).toEqual([]);
  // The next one waits until the last has finished.
  await world.api('POST', '/attach', { pane: agent.id });
  expect(await shownPanes(world)).toEqual([agent.id]);
});

test('a ticket works once, for its own route and site, and ends with its device', async ({ world }) => {
  const agent = await crowdedSession(world);
  const before = await stateOfTmux(world);
  const { device, headers } = await world.pair({ name: 'Laptop' });
  const { page, socket } = (await world.api('POST', '/attach', { pane: agent.id }, headers)).body;
  const ticket = socket.split('=')[1];
  expect(await refusalOf(openSocket(world, socket, { origin: 'http://127.0.0.1:3000' }))).toBe(403);
  expect(await refusalOf(openSocket(world, socket, { host: 'elsewhere.test' }))).toBe(403);
  expect(await refusalOf(openSocket(world, `ws?ticket=${ticket}`))).toBe(401);
  expect((await world.api('GET', `/attach/page?ticket=${ticket}`, undefined, {})).status).toBe(401);
  const served = await world.api('GET', `/${page}`, undefined, {});
  expect(served.headers.get('content-security-policy')).toMatch(/^sandbox allow-scripts; default-src 'none'/);
  expect((await world.api('GET', `/${page}`, undefined, {})).status).toBe(401);

  const terminal = await attach(world, { pane: agent.id }, headers);
  expect(
    await refusalOf(openSocket(world, new URL(terminal.socket.url).href.split('/').slice(3).join('/'))),
  ).toBe(401);
  await world.api('DELETE', `/devices/${device.id}`);
  expect(await terminal.closed).toBe('This device was revoked.');
  await expectNothingLeft(world, before);
  const [entry] = (await world.api('GET', '/audit?action=attach')).body;
  expect(entry).toMatchObject({ device: 'Laptop', pane_id: agent.id, state: 'confirmed' });
});

test('a session has one terminal, the relay eight, and one that nobody opens expires', async ({ world }) => {
  const agent = await crowdedSession(world);
  const others = [];
  for (let count = 0; count < 8; count++) others.push(await world.open(sh.drain));
  for (const other of others) await other.listed();
  const before = await stateOfTmux(world);
  const first = await attach(world, { pane: agent.id });
  const second = await attach(world, { pane: agent.id });
  expect(await first.closed).toBe('Its tmux session was opened somewhere else.');

  const statuses = [];
  for (const { id } of others) statuses.push((await world.api('POST', '/attach', { pane: id })).status);
  expect(statuses).toEqual([201, 201, 201, 201, 201, 201, 201, 409]);
  second.type('\x02d');
  expect(await second.closed).toBe('The terminal has closed.');
  await expect.poll(() => attachProcesses(world), { timeout: 120_000, interval: 1000 }).toEqual([]);
  await expectNothingLeft(world, before);
});

test('a terminal that was never opened puts nothing back', async ({ world }) => {
  const agent = await crowdedSession(world);
  await world.api('POST', '/attach', { pane: agent.id });
  await world.tmux('select-window', '-t', 'work:last');
  const before = await stateOfTmux(world);
  await world.stop();
  await expectNothingLeft(world, before);
});

test('a ticket does not lead to the pane that has taken its id since', async ({ world }) => {
  await world.start();
  await world.pane('%0').listed();
  const { socket } = (await world.api('POST', '/attach', { pane: '%0' })).body;
  await world.tmux('kill-server');
  await expect
    .poll(() => world.tmux('new', '-d', '-P', '-F', '#{pane_id}', 'exec sleep 900').catch(() => ''))
    .toBe('%0');
  const late = openSocket(world, socket);
  late.once('open', () => late.send(JSON.stringify({ columns: 150, rows: 45 })));
  await new Promise((resolve) => late.once('close', resolve));
  expect(await world.tmux('display', '-p', '-t', '%0', '[#{session_last_attached}]')).toBe('[]');
});
