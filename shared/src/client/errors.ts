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

  constructor(
    message: string,
    { needsLogin = false, cause }: { needsLogin?: boolean; cause?: unknown } = {},
  ) {
    super(message, { cause });
    this.needsLogin = needsLogin;
  }
}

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

  const redirected = response.type === 'opaqueredirect' || (response.status >= 300 && response.status < 400);
  if (redirected || response.status === 401) {
    return new Unreachable('A proxy in front of the relay wants you to sign in.', { needsLogin: true });
  }
  return new Unreachable(`The relay cannot be reached (HTTP ${response.status}).`);
}
