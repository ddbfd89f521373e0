import type { ProviderName } from '../config/api-proxy.ts';

/** For each reason: the status, Anthropic's type, and OpenAI's type and code. */
const FORMS = {
  unauthorized: [401, 'authentication_error', 'invalid_request_error', 'invalid_api_key'],
  not_allowed: [403, 'permission_error', 'invalid_request_error', 'not_allowed'],
  over_budget: [429, 'billing_error', 'insufficient_quota', 'insufficient_quota'],
  rate_limited: [429, 'rate_limit_error', 'requests', 'rate_limit_exceeded'],
  failed: [500, 'api_error', 'server_error', 'server_error'],
  unreachable: [502, 'api_error', 'server_error', 'bad_gateway'],
  redirected: [502, 'api_error', 'server_error', 'bad_gateway'],
  stopping: [503, 'api_error', 'server_error', 'unavailable'],
} as const;

export type Reason = keyof typeof FORMS;

const PASSING: readonly Reason[] = ['rate_limited', 'failed', 'unreachable', 'stopping'];

/** A call that the proxy answers itself. It does so as the provider would, so that SDKs and agents understand. */
export class Refusal extends Error {
  readonly reason: Reason;
  readonly #retryAfterSeconds: number | undefined;

  constructor(reason: Reason, message: string, retryAfterSeconds?: number) {
    super(message);
    this.reason = reason;
    this.#retryAfterSeconds = retryAfterSeconds;
  }

  get status(): number {
    return FORMS[this.reason][0];
  }

  toResponse(provider: ProviderName): Response {
    const [status, anthropicType, type, code] = FORMS[this.reason];
    const message = `Beckon: ${this.message}`;
    const body =
      provider === 'anthropic'
        ? { type: 'error', error: { type: anthropicType, message } }
        : { error: { message, type, param: null, code } };
    const headers = new Headers({ 'x-should-retry': String(PASSING.includes(this.reason)) });
    if (this.#retryAfterSeconds) headers.set('retry-after', String(this.#retryAfterSeconds));
    return Response.json(body, { status, headers });
  }
}
