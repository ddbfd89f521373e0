import { readFileSync } from 'node:fs';
import { SLACK_MANIFEST } from '@beckon/shared/notify/chat-services';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { incomingOf } from './envelopes.ts';

const BOT = { id: 'UBOT', name: 'beckon' };
const read = (type, body) => incomingOf({ type, body }, BOT, {});
const event = (fields) =>
  read('events_api', { event: { type: 'message', channel: 'D1', user: 'U1', ts: '1.1', ...fields } });

test.for([
  ['a &lt;b&gt; &amp;amp;', 'a <b> &amp;'],
  ['see <https://x.example/?a=1&amp;b=2>', 'see https://x.example/?a=1&b=2'],
  ['edit <http://main.py|main.py>', 'edit main.py'],
  ['<mailto:a@b.example|a@b.example>', 'a@b.example'],
  ['<https://x.example/|this page>', 'this page (https://x.example/)'],
  ['<@UBOT> web: ask <#C1|team> <!here>', 'web: ask #team @here'],
])('%s is read as it was typed', ([text, typed]) => expect(event({ text }).text).toBe(typed));

test('edits, bots and nonsense are not heard', () => {
  const others = [event({ subtype: 'message_changed' }), event({ bot_id: 'B1' }), event({ user: 'UBOT' })];
  expect([...others, read('interactive', null), read('slash_commands', {})].filter(Boolean)).toEqual([]);
});

test.for([
  ['/beckon', 'status', '/status'],
  ['/beckon', '', '/help'],
  ['/beckon', 'new fix it', '/new fix it'],
  ['/beckon', 'news: hello', 'news: hello'],
  ['/new', 'fix it', '/new fix it'],
])('%s %s means %s', ([command, text, meant]) => {
  expect(
    read('slash_commands', { command, text, channel_id: 'D1', user_id: 'U1', trigger_id: '1' }).text,
  ).toBe(meant);
});

test('the manual has the manifest that Settings links', () => {
  const manual = readFileSync(new URL('../../../../docs/chats.md', import.meta.url), 'utf8');
  expect(parse(/```yaml\n(display_information.*?)```/s.exec(manual)[1])).toEqual(SLACK_MANIFEST);
});
