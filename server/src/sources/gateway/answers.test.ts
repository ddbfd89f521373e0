import { expect, test } from 'vitest';
import { DEPLOY, startGateway } from '../../../test/gateway.ts';

const NAME = { id: 'q', kind: 'text', text: 'Name?' };

test('an answer is given until it is acknowledged, and only that confirms it, also after a restart', async () => {
  const rig = await startGateway();
  await rig.ask({ id: 'q', kind: 'menu', choices: [{ key: 'a', label: 'One' }, { key: 'b' }] });
  const { prompt_id, options } = rig.pane();
  expect(options).toEqual(['One', 'b']);
  const held = rig.fetch(60_000);
  await rig.answer(2);
  expect(await held).toEqual({ promptId: 'q', selection: 'b' });
  await rig.restart();
  expect(await rig.fetch()).toEqual({ promptId: 'q', selection: 'b' });
  expect(rig.pane()).toMatchObject({ prompt_id, answered: { state: 'delivered' } });

  expect((await rig.ack('b')).applied).toBe(true);
  expect([rig.states(), rig.pane().status, await rig.fetch()]).toEqual([['confirmed'], 'running', undefined]);
  expect((await rig.ack('b')).applied).toBe(false);
});

test.for([
  ['is withdrawn', (rig) => rig.report('WORKING')],
  ['ends with its session', (rig) => rig.end({ exitCode: 0 })],
])('a question that %s confirms nothing, until its acknowledgement comes', async ([, close]) => {
  const rig = await startGateway();
  await rig.ask();
  await rig.answer(true);
  await close(rig);
  expect(await rig.fetch().catch(() => undefined)).toBeUndefined();
  expect(rig.states()).toEqual(['delivered']);
  await rig.ack('yes');
  expect(rig.states()).toEqual(['confirmed']);
});

test('an acknowledgement of another selection closes the question, and confirms nothing', async () => {
  const rig = await startGateway();
  await rig.ask();
  await rig.answer(true);
  await rig.ack('no');
  expect([rig.states(), rig.pane().status]).toEqual([['delivered'], 'running']);
});

test('an answer does not go to another asking under the same id', async () => {
  const rig = await startGateway();
  await rig.ask();
  await rig.answer(true);
  await rig.ask({ ...DEPLOY, text: 'Drop the database?' });
  expect(await rig.fetch()).toBeUndefined();

  const forTheSecond = rig.fetch(60_000).catch(({ code }) => code);
  await rig.ask({ ...DEPLOY, text: 'Delete the backups?' });
  await rig.answer(false);
  expect(await forTheSecond).toBe('stale_prompt');
  expect((await rig.fetch()).selection).toBe('no');
});

test('questions that differ only in a masked secret are two askings', async () => {
  const rig = await startGateway();
  await rig.ask({ ...DEPLOY, text: `Revoke sk-ant-${'a1'.repeat(12)}?` });
  const first = rig.pane();
  await rig.ask({ ...DEPLOY, text: `Revoke sk-ant-${'b2'.repeat(12)}?` });
  expect(rig.pane().prompt).toBe(first.prompt);
  expect(rig.pane().prompt_id).not.toBe(first.prompt_id);
});

test('repeats change nothing, but a question that is waited on again is asked again', async () => {
  const rig = await startGateway();
  await rig.ask();
  const { prompt_id } = rig.pane();
  await rig.ask(DEPLOY, { details: 'Still here' });
  await rig.report('PENDING');
  expect(rig.pane().prompt_id).toBe(prompt_id);
  await rig.answer(true);
  await rig.ack('yes');
  expect((await rig.ask()).applied).toBe(false);
  expect(rig.pane().status).toBe('running');

  expect(await rig.fetch()).toBeUndefined();
  await rig.ack('yes');
  expect(rig.pane().status).toBe('waiting_input');
  expect(rig.pane().prompt_id).not.toBe(prompt_id);
});

test('the repeat of an earlier question does not push the open one aside', async () => {
  const rig = await startGateway();
  await rig.ask();
  await rig.ask({ ...NAME, id: 'next' });
  await rig.ask();
  expect(rig.pane().prompt).toBe('Name?');
});

test('a text may have several lines, and yes and no are spelt as the reporter spells them', async () => {
  const rig = await startGateway();
  await rig.ask(NAME);
  await rig.answer('Ada\r\nLovelace');
  expect((await rig.fetch()).selection).toBe('Ada\nLovelace');
  await rig.ask({ ...DEPLOY, choices: [{ key: 'n' }, { key: 'y' }] });
  await rig.answer(true);
  expect((await rig.fetch()).selection).toBe('y');
});

test.for([
  [{ ...NAME, secret: true }, 'hunter2'],
  [{ ...NAME, text: 'Password:' }, 'hunter2'],
  [NAME, `ghp_${'A1'.repeat(18)}`],
])('a secret is never stored, and is sent again after a restart: %j', async ([prompt, secret]) => {
  const rig = await startGateway();
  await rig.ask(prompt);
  await rig.answer(secret);
  expect((await rig.fetch()).selection).toBe(secret);
  expect(rig.stored()).not.toContain(secret);
  await rig.restart();
  expect(await rig.fetch()).toBeUndefined();
  await rig.answer(secret, { resend: true });
  await rig.report('WORKING');
  expect(rig.stored()).not.toContain(secret);
});

test('keys and messages are refused', async () => {
  const { ask, core, pane, fetch } = await startGateway();
  await ask(NAME);
  const { uid, screen_id } = pane();
  const sender = { device: 'Phone', mayWrite: true };
  await expect(core.replies.keys(uid, { screen_id, text: 'x' }, sender)).rejects.toThrow('no terminal');
  await expect(core.replies.message(uid, { text: 'x' }, sender)).rejects.toThrow('Answer that first');
  expect(await fetch()).toBeUndefined();
});
