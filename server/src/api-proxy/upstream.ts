import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import type { Readable } from 'node:stream';
import type { ProxiedProvider } from '@beckon/shared/protocol/api-proxy';
import { hashSecret } from '../access/secrets.ts';
import type { ProviderSettings } from '../config/api-proxy.ts';
import type { Endpoint } from './endpoints.ts';
import { Refusal } from './refusal.ts';
import { SharedLimit } from './shared-limit.ts';
import { UpstreamHealth } from './upstream-health.ts';

/** Shorter than servers keep an idle connection, so that none is reused as it is being closed. */
const IDLE_MS = 30_000;
/** Longer than the SDKs wait, so that it ends only calls that nobody waits for. */
const SILENCE_MS = 15 * 60_000;
/** A subscription's token is renewed every few hours, and each is a login of its own. */
const MAX_LOGINS = 100;

/** The one address that a provider's calls go to, with its open connections and its rate limits. */
export class Upstream {
  readonly settings: ProviderSettings;
  readonly health = new UpstreamHealth();
  readonly #root: URL;
  readonly #client: typeof http | typeof https;
  readonly #agent: http.Agent;
  /** By login, the one that was used longest ago first. */
  readonly #limits = new Map<string, SharedLimit>();

  constructor(settings: ProviderSettings) {
    this.settings = settings;
    this.#root = new URL(settings.root);
    this.#client = this.#root.protocol === 'https:' ? https : http;
    this.#agent = new this.#client.Agent({ keepAlive: true, timeout: IDLE_MS });
  }

  get host(): string {
    return this.#root.host;
  }

  get status(): ProxiedProvider {
    const { name, fault } = this.settings;
    return { name, host: this.host, key_fault: fault, ...this.health.facts };
  }

  /** Notes that a call did not get through, and gives what to tell its client. */
  failure(reason: 'unreachable' | 'redirected', message: string): Refusal {
    this.health.unreached(message);
    return new Refusal(reason, message);
  }

  limitOf(login: OutgoingHttpHeaders): SharedLimit {
    const name = hashSecret(JSON.stringify(login));
    const limit = this.#limits.get(name) ?? new SharedLimit();
    this.#limits.delete(name);
    this.#limits.set(name, limit);
    const [oldest = ''] = this.#limits.keys();
    if (this.#limits.size > MAX_LOGINS) this.#limits.delete(oldest);
    return limit;
  }

  /** Sends the body as it arrives, and resolves when the answer begins. It follows no redirect. */
  async send(
    { method, path }: Endpoint,
    headers: OutgoingHttpHeaders,
    body: Readable,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    const options = { method, path: this.#root.pathname + path, headers, agent: this.#agent, signal };
    const request = this.#client.request(this.#root, options);
    request.setTimeout(SILENCE_MS, () => request.destroy(new Error('it fell silent')));
    // Once the answer has begun, its own stream reports a fault.
    request.on('error', () => {});
    body.pipe(request);
    try {
      const [answer] = (await once(request, 'response')) as [IncomingMessage];
      answer.once('end', () => dropUnsent(request));
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      const { message, code } = error as NodeJS.ErrnoException;
      throw this.failure('unreachable', `${this.host} did not answer: ${message || code}.`);
    }
  }

  close(): void {
    this.#agent.destroy();
  }
}

/** A server may refuse a request before it has read it. */
function dropUnsent(request: ClientRequest): void {
  if (!request.writableEnded) request.destroy();
}
