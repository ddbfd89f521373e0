import type { ErrorBody } from '../protocol/error.ts';
import type { ErrorCode } from '../protocol/error-codes.ts';
import type { Pane } from '../protocol/pane.ts';

/** The relay itself said no. */
export class Refused extends Error {
  readonly code: ErrorCode;
  /** With a refused reply: the pane as it is now. */
  readonly pane: Pane | undefined;

  constructor({ error, pane }: ErrorBody) {
    super(error.message);
    this.code = error.code;
    this.pane = pane;
  }
}

/** No word came from the relay, so the request may or may not have reached it. */
export class Unreachable extends Error {
  /** A proxy in front of the relay wants its own login first. */
  readonly needsLogin: boolean;
  /** The status with which a proxy turned this very request down. */
  readonly rejectedWith: number | undefined;

  constructor(
    message: string,
    {
      needsLogin = false,
      rejectedWith,
      cause,
    }: { needsLogin?: boolean; rejectedWith?: number; cause?: unknown } = {},
  ) {
    super(message, { cause });
    this.needsLogin = needsLogin;
    this.rejectedWith = rejectedWith;
  }
}

/** How proxies ask for a login, beside a redirect. A page with 200 is a login form in the relay's place. */
const LOGIN_STATUSES = [200, 401, 403, 407, 511];
/** How they turn down a request for its size or its content. */
const REJECTING_STATUSES = [400, 403, 405, 406, 413, 414, 415, 422, 431];

export function isRefused(error: unknown, code: ErrorCode): boolean {
  return error instanceof Refused && error.code === code;
}

/** The relay starts a sentence with the request's field at fault, which means nothing to a person. */
export function withoutFields(message: string): string {
  const field = /(^|\. )[a-z][\w.]*(?:, [\w.]+)*: (.)/g;
  return message.replace(field, (_, before: string, first: string) => before + first.toUpperCase());
}

/** An error in words for a person. */
export function messageOf(error: unknown): string {
  if (error instanceof Refused) return withoutFields(error.message);
  return error instanceof Error ? error.message : String(error);
}

/** Tells the relay's own errors from a proxy's, which say nothing about what the relay did. */
export async function errorOf(response: Response): Promise<Refused | Unreachable> {
  const body = (await response.json().catch(() => null)) as Partial<ErrorBody> | null;
  if (typeof body?.error?.code === 'string') return new Refused(body as ErrorBody);

  const { status, type } = response;
  const rejectedWith = REJECTING_STATUSES.find((rejecting) => rejecting === status);
  const redirected = type === 'opaqueredirect' || (status >= 300 && status < 400);
  if (redirected || LOGIN_STATUSES.includes(status)) {
    return new Unreachable('A proxy in front of the relay wants you to sign in.', {
      needsLogin: true,
      rejectedWith,
    });
  }
  return new Unreachable(`The relay cannot be reached (HTTP ${status}).`, { rejectedWith });
}
