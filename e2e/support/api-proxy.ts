import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { Provider, REAL_KEYS } from './provider.ts';
import { test as base } from './test.ts';
import { until, type World } from './world.ts';

export const MESSAGE = {
  model: 'claude-sonnet-5',
  max_tokens: 100,
  messages: [{ role: 'user' as const, content: 'Hi' }],
};
export const PROMPT = { model: 'gpt-5', input: 'Hi' };

/** The lines of the proxy's audit, once there are at least so many. */
export function audited(world: World, count = 1) {
  return until(`${count} audit lines`, () => {
    const lines = world.read('state/api-audit.jsonl').split('\n').slice(0, -1);
    return lines.length >= count && lines.map((line) => JSON.parse(line));
  });
}

/** A relay whose API proxy leads to a stand-in provider, and a key to it. */
export class ProxyBench {
  key = '';
  keyId = '';

  constructor(
    readonly world: World,
    readonly provider: Provider,
  ) {}

  /** The section `api_proxy`, with both real keys held unless `more` says otherwise. */
  settings(more: object = {}): object {
    const upstream = this.provider.url;
    return {
      anthropic: { upstream, key: REAL_KEYS.anthropic },
      openai: { upstream, key: REAL_KEYS.openai },
      ...more,
    };
  }

  async start(more: object = {}, config: object = {}): Promise<void> {
    this.world.write('state/config.yaml', JSON.stringify({ api_proxy: this.settings(more), ...config }));
    await this.world.start();
    await this.useNewKey();
  }

  async useNewKey(wish: object = { name: 'script' }): Promise<void> {
    ({ key: this.key, id: this.keyId } = (await this.world.api('POST', '/proxy/keys', wish)).body);
  }

  anthropic(options = {}): Anthropic {
    return new Anthropic({
      baseURL: `${this.world.url}/proxy/anthropic`,
      apiKey: this.key,
      authToken: null,
      ...options,
    });
  }

  openai(options = {}): OpenAI {
    return new OpenAI({ baseURL: `${this.world.url}/proxy/openai/v1`, apiKey: this.key, ...options });
  }

  /** A request that no client has tidied: path, headers and bytes go and come as they are. */
  send({ method = 'POST', path = '/proxy/anthropic/v1/messages', headers = {}, body = undefined } = {}) {
    const all = { 'x-api-key': this.key, 'anthropic-version': '2023-06-01', ...headers };
    const sent = request({
      host: '127.0.0.1',
      port: this.world.port,
      method,
      path,
      headers: all,
      agent: false,
    });
    return sent.end(method === 'POST' ? (body ?? JSON.stringify(MESSAGE)) : undefined);
  }

  async call(options = {}): Promise<IncomingMessage> {
    const [response] = await once(this.send(options), 'response');
    return response;
  }
}

export const test = base.extend<{ proxy: ProxyBench }>({
  proxy: async ({ world }, use) => {
    const provider = await new Provider().start();
    await use(new ProxyBench(world, provider));
    provider.stop();
  },
});
