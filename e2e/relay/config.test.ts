import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { test } from '../support/test.ts';
import { sh, World } from '../support/world.ts';

test('a faulty config.yaml stops the start, with the line and a cure', async ({ world }) => {
  const path = world.write('state/config.yaml', '# mine\nignor: [private-*]\n');
  const { exitCode, stderr } = await world.beckon(['serve', '--port', '0']);
  expect(exitCode).toBe(1);
  expect(stderr).toBe(`beckon: ${path}, line 2: ignor: no such setting. Did you mean "ignore"?`);
  expect(existsSync(join(world.home, 'beckon.db'))).toBe(false);
});

test('the settings of config.yaml reach the relay', async ({ world }) => {
  const lab = new World();
  onTestFinished(() => lab.close());
  await lab.open(sh.ask('TYPE: confirm', 'MESSAGE: Go on?') + sh.take + sh.drain);
  await world.open('exec sleep 99', { session: 'private-notes' });
  await world.open('exec sleep 99', { session: 'work' });
  const settings = [
    'input: answers_only',
    'ignore: [private-*]',
    `sources: [{ name: lab, socket: ${lab.socket} }]`,
  ];
  world.write('state/config.yaml', settings.join('\n'));
  await world.start();

  const sessions = (await world.api('GET', '/panes')).body.map(
    ({ source, session }) => `${source}/${session}`,
  );
  expect(sessions.sort()).toEqual(['lab/s0', 'local/work']);
  const pane = world.pane('lab:%0');
  const { screen_id } = await pane.waiting();
  expect((await pane.keys({ screen_id, keys: ['y'] })).body.error.code).toBe('answers_only');
  expect((await pane.answer({ type: 'confirm', value: true })).status).toBe(200);
  await expect.poll(() => lab.read('got')).toBe('yes\n');
});
