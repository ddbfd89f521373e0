import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { Tally } from './tally.ts';

/** Answers one request of a model API, and notes in `model` what the agent told it. */
export type Api<Body> = (
  request: { path: string; body: Body },
  response: ServerResponse,
  model: Model,
) => void;

/** A scripted stand-in for a model's service, on loopback. A word such as `do:bash` in a message picks its reply. */
export class Model {
  /** The user's messages and the tools' results, as they arrived. */
  readonly messages: string[] = [];
  readonly results: string[] = [];
  /** The body of each request, which holds the conversation so far. */
  readonly requests: string[] = [];
  /** The keys that it was called with. */
  readonly logins = new Set<string>();
  readonly tally = new Tally();
  url = '';
  readonly #server;

  constructor(
    api: Api<never>,
    readonly folder: string,
  ) {
    this.#server = createServer(async (request: IncomingMessage, response) => {
      this.logins.add([request.headers['x-api-key'], request.headers.authorization].filter(Boolean).join());
      const body = await json(request).catch(() => undefined);
      this.requests.push(JSON.stringify(body) ?? '');
      if (body === undefined) response.writeHead(404).end();
      else api({ path: request.url?.split('?')[0] ?? '', body: body as never }, response, this);
    });
  }

  /** All that came back to the model. */
  get heard(): string {
    return [...this.messages, ...this.results].join('\n');
  }

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}

export function wordIn(text: string): string {
  return [...text.matchAll(/do:(\w+)/g)].at(-1)?.[1] ?? '';
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

/** Starts a stream of server-sent events, and gives the function that sends one. */
export function openStream(response: ServerResponse): (data: unknown, name?: string) => void {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  return (data, name) => response.write(`${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`);
}
