/**
 * - `timeout`: nobody answered in time.
 * - `unreachable`: no relay could be reached.
 * - `refused`: the relay turned the token or the request down.
 * - `ended`: the session had ended.
 */
export type BeckonErrorCode = 'timeout' | 'unreachable' | 'refused' | 'ended';

export class BeckonError extends Error {
  override readonly name = 'BeckonError';
  readonly code: BeckonErrorCode;
  /** Of the relay's response, if there was one. */
  readonly status: number | undefined;

  constructor(code: BeckonErrorCode, message: string, status?: number) {
    super(message);
    this.code = code;
    this.status = status;
  }
}
