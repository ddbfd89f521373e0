import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { readCertificate } from './certificate.ts';
import { loadSettings } from './settings.ts';

const home = mkdtempSync(join(tmpdir(), 'beckon-'));
afterAll(() => rmSync(home, { recursive: true }));

function load(yaml: string) {
  writeFileSync(join(home, 'config.yaml'), yaml);
  return loadSettings({}, { BECKON_HOME: home });
}

function expectDiscreet(act: () => unknown, cause: string): void {
  expect(act).toThrow(cause);
  expect(act).not.toThrow('hush');
}

describe.for([
  ['token_file: PATH', 'hush-0123456789ab=='],
  ['proxy_login: { users: ada, secret_file: PATH }', 'hush 0123456789 abc'],
  ['telegram: { token_file: PATH }', '1:hush'],
  ['slack: { token_file: PATH, app_token: xapp-1 }', 'xoxb-hush'],
  ['slack: { token: xoxb-1, app_token_file: PATH }', 'xapp-hush'],
  ['langfuse: { url: "http://127.0.0.1:9", public_key: pk, secret_key_file: PATH }', 'sk-lf-hush'],
  ['api_proxy: { anthropic: { key_file: PATH } }', 'sk-ant-hush'],
])('%s', ([yaml, secret]) => {
  const loadPath = (path: string) => load(yaml.replace('PATH', JSON.stringify(path)));
  const loadFile = (content: string | Buffer) => {
    writeFileSync(join(home, 'saved'), content);
    return loadPath('saved');
  };

  test('is read as Windows saves it', () => {
    const settings = loadFile(Buffer.from(`\ufeff${secret}\r\n\r\n`, 'utf16le'));
    expect(JSON.stringify(settings)).toContain(`"${secret}"`);
  });

  test('a path that leads to no file is not repeated', () => {
    expectDiscreet(() => loadPath(secret), '_file: there is no such file');
    expectDiscreet(() => loadPath(secret.repeat(99)), '_file: there is no such file');
    expectDiscreet(() => loadPath(`${secret}\0`), '_file: the file cannot be read');
    expectDiscreet(() => loadPath('.'), '_file: that is a folder');
  });

  test('a file with more or less than the secret is refused', () => {
    expectDiscreet(() => loadFile(`${secret}\n${secret}\n`), 'several lines');
    expectDiscreet(() => loadFile(`ANTHROPIC_API_KEY=${secret}\n`), '"NAME="');
    expectDiscreet(() => loadFile(`export BOT_TOKEN="${secret}"\n`), '"NAME="');
    expectDiscreet(() => loadFile('\n'), 'is empty');
    expectDiscreet(() => loadFile(secret.repeat(20_000)), '64 KiB');
  });
});

describe.for([
  'public_url: URL',
  'host: URL',
  'allowed_hosts: [URL]',
  'notify: { push_origins: [URL] }',
  'telegram: { api_root: URL }',
  'slack: { api_root: URL }',
  'langfuse: { url: URL, public_key: pk, secret_key: sk-lf-0123 }',
  'api_proxy: { openai: { upstream: URL } }',
])('%s', (yaml) => {
  test.for([
    ['http://pk:hush@127.0.0.1:9', 'no login'],
    ['http://:hush@127.0.0.1:9', 'no login'],
    ['http://127.0.0.1:9/?key=hush', 'no login, "?"'],
    ['127.0.0.1/bot1:hush', 'expected a'],
  ])('refuses %s, and does not repeat it', ([url, cause]) => {
    expectDiscreet(() => load(yaml.replace('URL', JSON.stringify(url))), cause);
  });
});

test.for([
  ['api_proxy: { openai: { key: OPENAI_API_KEY=sk-hush } }', 'no "NAME="'],
  [`api_proxy: { openai: { key: '"sk-hush-123"' } }`, 'no quotes'],
  ['api_proxy: { openai: { key:sk-hush-123 } }', 'line 1: put a space after the colon'],
  ['telegram: { chat_id: "1:hush" }', "the chat's number"],
  ['mcp_servers: { docs: { url: "me:hush@127.0.0.1" } }', 'an http or https address'],
])('%s is refused, and the secret not repeated', ([yaml, cause]) => {
  expectDiscreet(() => load(yaml), cause);
});

test('a TLS key in the place of its path is not repeated', () => {
  const { tls } = load('tls_cert: config.yaml\ntls_key: "-----BEGIN PRIVATE KEY----- hush"');
  expectDiscreet(() => readCertificate(tls), '(tls_key): there is no such file');
});
