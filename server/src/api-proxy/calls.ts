import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from 'hono';
import type { RelayEnv } from '../http/router.ts';
import type { UsageApi } from '../usage/api.ts';
import { passAnswer, passError } from './answer.ts';
import type { AuditFile } from './audit-file.ts';
import { Call } from './call.ts';
import { findEndpoint } from './endpoints.ts';
import { headersForUpstream, isHeldKey, loginFor, shownKey } from './headers.ts';
import type { Keys } from './keys.ts';
import { readLimitHeaders } from './limit-headers.ts';
import { Meter } from './meter.ts';
import { Refusal } from './refusal.ts';
import type { SharedLimit } from './shared-limit.ts';
import type { Spenders } from './spenders.ts';
import type { Upstream } from './upstream.ts';

/** A quarter of the relay's connections, so that no flood of calls keeps a question from a device. */
const MAX_OPEN_CALLS = 256;
const FINISH_CALLS_MS = 3000;

interface Parts {
  readonly keys: Keys;
  readonly spenders: Spenders;
  readonly usage: UsageApi;
  readonly audit: AuditFile;
  /** The header in which a reverse proxy names its user. */
  readonly loginHeader: string | undefined;
  readonly warn: (message: string) => void;
}

/** Takes each call through the proxy: its key, endpoint, budget and rate limit, then the upstream, usage and the audit. */
export class Calls {
  readonly #parts: Parts;
  readonly #open = new Map<Call, Promise<unknown>>();
  #isStopping = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.keys.onRevoked((id) => {
      for (const { key, ending } of this.#open.keys())
        if (key?.id === id) ending.abort(new Refusal('unauthorized', 'The key was revoked.'));
    });
  }

  /** The upstream's answer is written straight to the connection. Only a refusal goes back through the router. */
  async take(upstream: Upstream, c: Context<RelayEnv>): Promise<Response> {
    const { name } = upstream.settings;
    const { outgoing } = c.env;
    if (!outgoing) return new Refusal('not_allowed', 'The proxy carries no WebSocket.').toResponse(name);
    if (this.#isStopping) return stopping().toResponse(name);
    const call = new Call(name, new URL(c.req.url), outgoing, this.#parts.audit.hasBodies);
    const done = this.#see(call, upstream).finally(() => this.#open.delete(call));
    this.#open.set(call, done);
    return (await done)?.toResponse(name) ?? c.body(null);
  }

  /** Gives the calls under way a moment to finish. Those that do not are ended, and counted. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    const done = Promise.allSettled(this.#open.values());
    await Promise.race([done, sleep(FINISH_CALLS_MS, null, { ref: false })]);
    for (const call of this.#open.keys()) call.ending.abort(stopping());
    await done;
  }

  async #see(call: Call, upstream: Upstream): Promise<Refusal | undefined> {
    const { client, request, reading } = call;
    let refusal: Refusal | undefined;
    try {
      await this.#forward(call, upstream);
    } catch (error) {
      refusal = this.#explain(call, error);
      call.answer?.destroy();
    }
    const isWhole = call.outcome === 'answered';
    await call.meter?.end();
    if (reading.isComplete) call.outcome = 'answered';
    if (client.headersSent) call.status = client.statusCode;
    else if (call.outcome !== 'left') call.status = refusal?.status;
    // Before the end, so that the agent's next call meets a budget that includes this one.
    this.#count(call);
    // A cut-off answer must not look like a whole one.
    if (isWhole) client.end();
    else if (client.headersSent) client.socket?.destroySoon();
    // A client that is still sending would not read its answer.
    request.unpipe().resume();
    this.#tidyUp(call);
    await this.#parts.audit.add(call);
    return refusal;
  }

  async #forward(call: Call, upstream: Upstream): Promise<void> {
    const { keys, spenders, loginHeader } = this.#parts;
    const { request, client, bodies } = call;
    const { signal } = call.ending;
    call.key = keys.recognize(shownKey(request.headers));
    call.spender = spenders.of(call.key, request.headers);
    const endpoint = findEndpoint(call.provider, request.method ?? '', call.url);
    const login = loginFor(upstream.settings, request.headers);
    if (this.#open.size >= MAX_OPEN_CALLS)
      throw new Refusal('rate_limited', `${MAX_OPEN_CALLS} calls are under way, which is the limit.`, 5);
    call.isBilled = endpoint.isBilled;
    const limit = upstream.limitOf(login);
    const ticket = call.isBilled ? await this.#admit(call, limit) : undefined;

    const headers = { ...headersForUpstream(request.headers, loginHeader), ...login };
    const answering = upstream.send(endpoint, headers, request, signal);
    if (bodies) request.on('data', (chunk) => bodies.request.add(chunk));
    const answer = await answering;
    call.answer = answer;
    const { statusCode: status = 500 } = answer;
    if (ticket) limit.follow(ticket, readLimitHeaders(status, answer.headers));
    // The client would follow it, with its prompt and its keys.
    if (status >= 300 && status < 400)
      throw upstream.failure(
        'redirected',
        `${upstream.host} answered with a redirect, which is not followed. Check its address in config.yaml.`,
      );
    upstream.health.answered(status, isHeldKey(upstream.settings, login));
    call.meter = new Meter(call.reading, answer.headers['content-encoding'], bodies?.response);
    const passage = { answer, client, meter: call.meter, signal };
    await (status < 400 ? passAnswer(passage) : passError(passage, upstream.settings.key));
  }

  async #admit(call: Call, limit: SharedLimit): Promise<number> {
    this.#checkBudget(call);
    const since = performance.now();
    const ticket = await limit.admit(call.ending.signal);
    call.waitedMs = Math.floor(performance.now() - since);
    if (call.waitedMs > 0) this.#checkBudget(call);
    return ticket;
  }

  #checkBudget({ spender }: Call): void {
    const spent = this.#parts.usage.spentBudget(spender);
    if (spent) throw new Refusal('over_budget', spent);
  }

  /** Notes why a call ended early, and gives what to tell its client, if that can still be told. */
  #explain(call: Call, error: unknown): Refusal | undefined {
    const { signal } = call.ending;
    const cause = signal.aborted ? signal.reason : error;
    if (cause instanceof Refusal) {
      call.outcome = cause.reason;
      return cause;
    }
    if (signal.aborted) {
      call.outcome = 'left';
      return undefined;
    }
    if (call.answer) {
      call.outcome = 'broken';
      return new Refusal('unreachable', "The upstream's answer broke off.");
    }
    call.outcome = 'failed';
    this.#parts.warn(`A call through the API proxy failed: ${(error as Error).stack}`);
    return new Refusal('failed', "The proxy failed. The relay's log says why.");
  }

  /** What would otherwise stand before the first byte, of this call or of the next. */
  #tidyUp({ key, spender, isBilled }: Call): void {
    const { keys, usage } = this.#parts;
    try {
      if (key) keys.markUsed(key.id);
      // A counted call has outdated the day's sums, which are read anew when a budget is next asked for.
      if (isBilled) usage.spentBudget(spender);
    } catch {
      // A full disk must not stop the agents.
    }
  }

  #count(call: Call): void {
    const { reading, provider, spender, startedAt } = call;
    const { tokens, model = '' } = reading;
    if (!call.isBilled || !tokens) return;
    // Embeddings have no id.
    const id = reading.id ?? randomUUID();
    try {
      this.#parts.usage.record({
        ...spender,
        ...tokens,
        id,
        provider,
        model,
        startedAt,
        endedAt: Date.now(),
      });
    } catch (error) {
      this.#parts.warn(`A call through the API proxy was not counted: ${(error as Error).message}`);
    }
  }
}

function stopping(): Refusal {
  return new Refusal('stopping', 'The relay is stopping.', 2);
}
