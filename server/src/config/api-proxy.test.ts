import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { loadSettings } from './settings.ts';

const home = mkdtempSync(join(tmpdir(), 'beckon-'));
afterAll(() => rmSync(home, { recursive: true }));

function read(section, env = {}) {
  writeFileSync(join(home, 'config.yaml'), `api_proxy: ${section}`);
  return loadSettings({}, { BECKON_HOME: home, ...env }).apiProxy;
}

test('a provider is off until it is named', () => {
  expect(read('').providers).toEqual([]);
  expect(read('{ anthropic: off }').providers).toEqual([]);
  expect(read('{ anthropic: on, openai: {} }').providers).toEqual([
    { name: 'anthropic', root: 'https://api.anthropic.com/v1', holdsKey: false },
    { name: 'openai', root: 'https://api.openai.com/v1', holdsKey: false },
  ]);
});

test.for([
  ['anthropic', 'http://gateway.lan/team/', 'http://gateway.lan/team/v1'],
  ['anthropic', 'http://gateway.lan/v1/', 'http://gateway.lan/v1'],
  ['openai', 'HTTP://Gateway.lan:81', 'http://gateway.lan:81/v1'],
  ['openai', 'https://chatgpt.com/backend-api/codex', 'https://chatgpt.com/backend-api/codex'],
])('the upstream of %s may be written as %s', ([name, upstream, root]) => {
  expect(read(`{ ${name}: { upstream: "${upstream}" } }`).providers[0].root).toBe(root);
});

test.for([
  ['{ openai: }', 'name a provider'],
  ['{ openai: sk-hidden-123 }', 'api_proxy.openai: expected settings'],
  ['{ openai: { key: "Bearer sk-hidden-123" } }', 'the key alone'],
  ['{ openai: { key_env: sk-hidden-123 } }', 'the name of a variable'],
  ['{ openai: { key_file: sk-hidden-123 } }', 'key_file: there is no such file'],
  ['{ openai: { key: sk-hidden-123, key_env: KEY } }', 'only one of'],
  ['{ openai: { upstream: "https://me:sk-hidden-123@gateway.lan" } }', 'no login'],
  ['{ openai: on, agents: [codx] }', 'there is no agent "codx"'],
])('%s is refused, and no key is repeated', ([section, cause]) => {
  expect(() => read(section)).toThrow(cause);
  expect(() => read(section)).not.toThrow('hidden');
});
