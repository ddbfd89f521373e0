import { expect, onTestFinished, test, vi } from 'vitest';
import { Table } from '../notify/table.ts';
import { Database, IN_MEMORY } from '../store/database.ts';
import { Announcer } from './announcer.ts';
import { Cards } from './cards.ts';
import { outage, refusedMessage } from './end.ts';
import { Health } from './health.ts';
import { Postman } from './postman.ts';

const ASKING = { uid: 'u', name: 'web', prompt_id: 'p', input_type: 'confirm', prompt: 'Go?' };

function setUp() {
  const table = new Table(new Database(IN_MEMORY), 'chat_cards', expect.unreachable);
  const chat = { shown: [], faults: [], pane: ASKING, beforeSend() {} };
  const show = (index, { parts, buttons = [] }) => {
    const fault = chat.faults.shift();
    if (fault) throw fault;
    chat.shown[index] = [...parts.map(({ text }) => text), ...buttons.map(({ label }) => `[${label}]`)].join(
      ' ',
    );
    return String(index);
  };
  const end = {
    gapMs: () => 0,
    async send(_, message) {
      chat.beforeSend();
      return show(chat.shown.length, message);
    },
    edit: async (_, id, message) => show(Number(id), message),
  };
  function start() {
    const cards = new Cards(table, 'chat');
    const postman = new Postman({ end, chat: '1', cards, health: new Health(vi.fn(), vi.fn()) });
    onTestFinished(() => postman.stop());
    const core = { panes: { get: () => chat.pane }, replies: { audit: () => [] } };
    const announcer = new Announcer({ core, settings: {}, appUrl: 'http://127.0.0.1/' }, cards, postman);
    return { cards, postman, ask: () => announcer.tell({ kind: 'question', panes: [ASKING] }), announcer };
  }
  return { chat, start, ...start() };
}

test('a question whose words the service refuses is announced without them', async () => {
  const { chat, ask } = setUp();
  chat.faults.push(refusedMessage('Slack', 'invalid_blocks'));
  expect(await ask()).toEqual({ state: 'sent' });
  expect(chat.shown).toEqual([expect.stringMatching(/^Question: web .*Answer in Beckon.* \[Cancel\]$/)]);
  expect(chat.shown[0]).not.toMatch(/Go\?|Approve/);
});

test('a question that closes while its message is on its way loses its buttons', async () => {
  const { chat, ask } = setUp();
  chat.beforeSend = () => {
    chat.pane = { uid: 'u' };
  };
  await ask();
  await expect.poll(() => chat.shown).toEqual([expect.stringMatching(/No longer waiting.*\.$/)]);
});

test('a pane that is out of reach keeps its buttons', async () => {
  const { chat, ask, announcer, cards } = setUp();
  await ask();
  chat.pane = { uid: 'u', status: 'detached' };
  announcer.follow();
  expect(cards.where(({ isOpen, outcome }) => isOpen && !outcome)).toHaveLength(1);
});

test('what is owed outlives a restart in its order, and one refused message holds up no other', async () => {
  const { chat, postman, start } = setUp();
  chat.faults.push(outage('Slack', 'no answer'), refusedMessage('Slack', 'msg_too_long'));
  for (const text of ['one', 'two', 'three']) postman.post({ body: { parts: [{ text }] } });
  await expect.poll(() => chat.faults).toHaveLength(1);
  await postman.stop();
  start().postman.deliver();
  await expect.poll(() => chat.shown).toEqual(['two', 'three']);
});

test('old messages are forgotten, and an open question last', async () => {
  const { cards, ask } = setUp();
  await ask();
  for (let count = 0; count < 600; count += 1) cards.add({ body: { parts: [] } });
  expect([cards.where(() => true).length, cards.ofMessage('0').isOpen]).toEqual([500, true]);
});
