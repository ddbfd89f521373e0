import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from './settings.ts';

function load(config: string, files = {}) {
  const home = mkdtempSync(join(tmpdir(), 'beckon-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [name, content] of Object.entries({ ...files, 'config.yaml': config }))
    writeFileSync(join(home, name), content);
  return loadSettings({}, { BECKON_HOME: home }).chats;
}

test('a token may stand in a file as Windows saves it', () => {
  const config = 'telegram: { token_file: bot, chat_id: -100, users: 42, api_root: "http://127.0.0.1:9/" }';
  expect(load(config, { bot: Buffer.from('\ufeff1:abc\r\n', 'utf16le') }).telegram).toMatchObject({
    tokens: { token: '1:abc' },
    chatId: '-100',
    users: ['42'],
    apiRoot: 'http://127.0.0.1:9',
  });
});

test.for([
  ['telegram: { token: "1:hush", chat_id: -100 }', /telegram.chat_id: a group needs `users`/],
  ['telegram: { token: "1:hush", chat_id: "@me" }', /telegram.chat_id: expected the chat's number/],
  ['telegram: { token: "hush" }', /telegram.token: expected the token from @BotFather/],
  ['telegram: { token: "1:hush", token_file: x }', /not both/],
  ['telegram: { token_file: config.yaml } # hush', /telegram.token_file: expected the token/],
  ['slack: { token: xoxb-hush }', /Slack needs both/],
  ['slack: { token: xapp-hush, app_token: xoxb-hush }', /slack.token: .*xoxb-\n.*slack.app_token: /],
  ['slack: { chat_id: C1 }', /a group needs `users`/],
])('%s is refused, and no token is repeated', ([config, message]) => {
  expect(() => load(config)).toThrow(message);
  expect(() => load(config)).not.toThrow(/hush/);
});
