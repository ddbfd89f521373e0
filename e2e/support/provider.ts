import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { openStream, sendJson } from '../agents/models/model.ts';

export const REAL_KEYS = { anthropic: 'real-key-for-anthropic', openai: 'real-key-for-openai' };
/** As a subscription's agent has one. */
export const OWN_LOGIN = 'Bearer a-login-of-its-own';
/** What each call is reported to have used. */
export const TOKENS = { input: 100, cache_read: 2000, cache_write: 30, output: 7 };

export interface Received {
  readonly method: string;
  readonly url: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
  readonly response: ServerResponse;
}

const PROMPT = TOKENS.input + TOKENS.cache_read + TOKENS.cache_write;
const CACHE = { cached_tokens: TOKENS.cache_read, cache_write_tokens: TOKENS.cache_write };
const MESSAGE_USAGE = {
  input_tokens: TOKENS.input,
  cache_read_input_tokens: TOKENS.cache_read,
  cache_creation_input_tokens: TOKENS.cache_write,
  output_tokens: TOKENS.output,
};

/** A stand-in for Anthropic's and OpenAI's APIs, on loopback. It refuses a wrong key, and a request past its rate limit. */
export class Provider {
  readonly received: Received[] = [];
  /** The statuses that it has answered with by itself. */
  readonly statuses: number[] = [];
  /** Takes the place of the usual answer. */
  answer: ((received: Received) => unknown) | undefined;
  limit: { requests: number; windowMs: number } | undefined;
  url = '';
  #window = { endsAt: 0, used: 0 };
  readonly #server = createServer(async (request, response) => {
    const { method = '', url = '', headers } = request;
    const body = await buffer(request).catch(() => undefined);
    if (!body) return;
    const received = { method, url, headers, body, response };
    this.received.push(received);
    if (this.answer) return this.answer(received);
    this.#answerStrictly(received);
    this.statuses.push(response.statusCode);
  });

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #answerStrictly({ url, headers, body, response }: Received) {
    const path = url.split('?')[0];
    const isAnthropic = 'anthropic-version' in headers;
    const refuse = (status: number, type: string, more = {}) =>
      sendJson(response, status, { type: 'error', error: { type, message: `Refused: ${type}` } }, more);
    const logins = [headers['x-api-key'], headers.authorization].filter(Boolean).join();
    const real = isAnthropic ? REAL_KEYS.anthropic : `Bearer ${REAL_KEYS.openai}`;
    if (logins !== real && logins !== OWN_LOGIN) return refuse(401, 'authentication_error');
    if (headers.host !== new URL(this.url).host) return refuse(421, 'misdirected');
    if (path === '/v1/models') return sendJson(response, 200, { data: [{ id: 'large' }] });
    if (path.endsWith('_tokens')) return sendJson(response, 200, { input_tokens: PROMPT });
    const api = APIS[path];
    if (!api || isAnthropic !== (path === '/v1/messages')) return refuse(404, 'not_found_error');
    if (!this.#isWithinLimit(response, isAnthropic))
      return refuse(429, 'rate_limit_error', { 'retry-after': '1' });
    response.setHeader(isAnthropic ? 'request-id' : 'x-request-id', 'req_1');
    api(JSON.parse(body.toString()), response);
  }

  #isWithinLimit(response: ServerResponse, isAnthropic: boolean): boolean {
    if (!this.limit) return true;
    const { requests, windowMs } = this.limit;
    if (Date.now() >= this.#window.endsAt) this.#window = { endsAt: Date.now() + windowMs, used: 0 };
    const { endsAt } = this.#window;
    const remaining = requests - ++this.#window.used;
    const reset = isAnthropic ? new Date(endsAt).toISOString() : `${endsAt - Date.now()}ms`;
    for (const [part, value] of Object.entries({ limit: requests, remaining: Math.max(0, remaining), reset }))
      response.setHeader(
        isAnthropic ? `anthropic-ratelimit-requests-${part}` : `x-ratelimit-${part}-requests`,
        value,
      );
    return remaining >= 0;
  }
}

export function messageOf(model: string) {
  const content = [{ type: 'text', text: 'Hello' }];
  return {
    id: `msg_${randomUUID()}`,
    type: 'message',
    role: 'assistant',
    model,
    content,
    usage: MESSAGE_USAGE,
  };
}

/** The events of one streamed message, each as it goes over the wire. */
export function messageEvents(model = 'claude-sonnet-4-5'): string[] {
  const message = { ...messageOf(model), content: [], usage: { ...MESSAGE_USAGE, output_tokens: 1 } };
  const usage = { input_tokens: null, output_tokens: TOKENS.output };
  const events = [
    { type: 'message_start', message },
    { type: 'ping' },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hello' } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
}

const APIS = {
  '/v1/messages'({ model, stream }, response) {
    if (!stream) return sendJson(response, 200, messageOf(model));
    openStream(response);
    for (const event of messageEvents(model)) response.write(event);
    response.end();
  },
  '/v1/responses'({ model, stream }, response) {
    const begun = {
      id: `resp_${randomUUID()}`,
      object: 'response',
      model,
      output: [],
      usage: null,
      error: null,
    };
    const usage = { input_tokens: PROMPT, input_tokens_details: CACHE, output_tokens: TOKENS.output };
    const output = [{ type: 'message', content: [{ type: 'output_text', text: 'Hello' }] }];
    const whole = { ...begun, output, usage };
    if (!stream) return sendJson(response, 200, whole);
    const send = openStream(response);
    send({ type: 'response.created', response: begun }, 'response.created');
    send({ type: 'response.completed', response: whole }, 'response.completed');
    response.end();
  },
  '/v1/chat/completions'({ model, stream, stream_options }, response) {
    const common = { id: `chatcmpl-${randomUUID()}`, model };
    const usage = { prompt_tokens: PROMPT, prompt_tokens_details: CACHE, completion_tokens: TOKENS.output };
    const message = { role: 'assistant', content: 'Hello' };
    if (!stream) return sendJson(response, 200, { ...common, choices: [{ index: 0, message }], usage });
    const send = openStream(response);
    send({ ...common, choices: [{ index: 0, delta: message, finish_reason: 'stop' }], usage: null });
    if (stream_options?.include_usage) send({ ...common, choices: [], usage });
    response.end('data: [DONE]\n\n');
  },
  '/v1/embeddings'({ model }, response) {
    sendJson(response, 200, { model, data: [], usage: { prompt_tokens: TOKENS.input } });
  },
};
