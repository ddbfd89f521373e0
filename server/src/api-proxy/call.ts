import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ProviderName } from '../config/api-proxy.ts';
import type { Spender } from '../usage/api.ts';
import { BodyStart } from './decoding.ts';
import type { StoredKey } from './keys.ts';
import type { Meter } from './meter.ts';
import { Reading } from './reading.ts';
import type { Reason } from './refusal.ts';

/** Of each body, in an audit line. */
export const MAX_AUDITED_BYTES = 1024 * 1024;

/** left: the client went away. broken: the upstream did. */
export type Outcome = 'answered' | 'left' | 'broken' | Reason;

/** One request to the proxy, and what has become known of it. */
export class Call {
  readonly provider: ProviderName;
  readonly url: URL;
  readonly request: IncomingMessage;
  readonly client: ServerResponse;
  readonly startedAt = Date.now();
  readonly reading: Reading;
  /** Aborted with a `Refusal`, or with no reason when the client leaves. */
  readonly ending = new AbortController();
  readonly bodies: { readonly request: BodyStart; readonly response: BodyStart } | undefined;
  key: StoredKey | undefined;
  spender: Spender = {};
  isBilled = false;
  /** For the rate limit. */
  waitedMs = 0;
  answer: IncomingMessage | undefined;
  meter: Meter | undefined;
  status: number | undefined;
  outcome: Outcome = 'answered';

  constructor(provider: ProviderName, url: URL, client: ServerResponse, keepsBodies: boolean) {
    this.provider = provider;
    this.url = url;
    this.request = client.req;
    this.client = client;
    this.reading = new Reading(provider);
    this.bodies = keepsBodies
      ? { request: new BodyStart(MAX_AUDITED_BYTES), response: new BodyStart(MAX_AUDITED_BYTES) }
      : undefined;
    const endIfLeft = (): void => {
      if (!client.writableEnded) this.ending.abort();
    };
    // One that came while the relay was starting may have left already.
    if (client.destroyed) endIfLeft();
    else client.once('close', endIfLeft);
  }

  /** The provider's, to quote to its support. */
  get requestId(): string | undefined {
    const headers = this.answer?.headers;
    return (headers?.['request-id'] ?? headers?.['x-request-id'])?.toString();
  }
}
