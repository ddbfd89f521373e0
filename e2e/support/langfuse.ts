// Langfuse's OTLP endpoint, from its documentation and the OTLP specification. It shares no code with the relay.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import * as z from 'zod';

export const KEYS = { public_key: 'pk-lf-stand-in', secret_key: 'sk-lf-stand-in-secret' };

const nanoseconds = z.string().regex(/^\d{19}$/);
const attributes = z.array(
  z.strictObject({ key: z.string(), value: z.strictObject({ stringValue: z.string() }) }),
);
const span = z.strictObject({
  traceId: z.string().regex(/^[\da-f]{32}$/),
  spanId: z.string().regex(/^[\da-f]{16}$/),
  name: z.string().min(1),
  kind: z.int().min(1).max(5),
  startTimeUnixNano: nanoseconds,
  endTimeUnixNano: nanoseconds,
  attributes,
});
const scopeSpans = z.array(z.strictObject({ scope: z.object({ name: z.string() }), spans: z.array(span) }));
const traces = z.strictObject({
  resourceSpans: z.array(z.strictObject({ resource: z.strictObject({ attributes }), scopeSpans })),
});
const inJson = (schema) =>
  z
    .string()
    .transform((json) => JSON.parse(json))
    .pipe(schema);
const generation = z.looseObject({
  'langfuse.observation.type': z.literal('generation'),
  'langfuse.observation.model.name': z.string(),
  'langfuse.observation.usage_details': inJson(z.record(z.string(), z.int().nonnegative())),
  'langfuse.observation.cost_details': inJson(z.record(z.string(), z.number())).optional(),
  'langfuse.trace.name': z.string(),
});

/** A status refuses the calls unread. The others take them, and then break the connection or never answer. */
type Mishap = { status: number; headers?: Record<string, string> } | 'break' | 'hang';

/** Like version 4, it keeps a span that comes twice twice. */
export class Langfuse {
  readonly generations: Record<string, unknown>[] = [];
  /** What befalls the next requests that hold calls. */
  readonly mishaps: Mishap[] = [];
  /** When each of those came. */
  readonly times: number[] = [];
  /** What every request gets meanwhile. */
  outage: number | undefined;
  #port = 0;
  readonly #server = createServer(async (request, response) =>
    this.#answer(request, await text(request), response),
  );

  get url(): string {
    return `http://127.0.0.1:${this.#port}/langfuse`;
  }

  get ids(): unknown[] {
    return this.generations.map((one) => one['langfuse.observation.metadata.call']);
  }

  /** Again on the same port after a stop. */
  async start(): Promise<void> {
    await once(this.#server.listen(this.#port, '127.0.0.1'), 'listening');
    this.#port = (this.#server.address() as AddressInfo).port;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  #answer(request: IncomingMessage, body: string, response: ServerResponse): unknown {
    const end = (status: number, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end('{}');
    const status = this.outage ?? faultOf(request, body);
    if (status) return end(status);
    const taken = generationsIn(body);
    if (!taken) return end(400);
    if (taken.length === 0) return end(200);
    this.times.push(Date.now());
    const mishap = this.mishaps.shift();
    if (typeof mishap === 'object') return end(mishap.status, mishap.headers);
    this.generations.push(...taken);
    if (mishap === 'break') return response.destroy();
    return mishap === 'hang' ? undefined : end(200);
  }
}

function faultOf({ method, url, headers }: IncomingMessage, body: string): number | undefined {
  if (url !== '/langfuse/api/public/otel/v1/traces') return 404;
  if (method !== 'POST') return 405;
  if (headers.authorization !== `Basic ${btoa(`${KEYS.public_key}:${KEYS.secret_key}`)}`) return 401;
  if (headers['content-type'] !== 'application/json') return 415;
  if (body.length > 1_000_000) return 413;
  return headers['x-langfuse-ingestion-version'] === '4' ? undefined : 400;
}

function generationsIn(body: string): Record<string, unknown>[] | undefined {
  try {
    const spans = traces
      .parse(JSON.parse(body))
      .resourceSpans.flatMap((one) => one.scopeSpans.flatMap((scope) => scope.spans));
    if (spans.some((one) => one.endTimeUnixNano < one.startTimeUnixNano)) return undefined;
    return spans.map((one) =>
      generation.parse(Object.fromEntries(one.attributes.map(({ key, value }) => [key, value.stringValue]))),
    );
  } catch {
    return undefined;
  }
}
