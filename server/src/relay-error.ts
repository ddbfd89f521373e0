import type { ErrorCode } from '@beckon/shared/protocol/error-codes';
import type { Pane } from '@beckon/shared/protocol/pane';

/** A request that the relay turns down. The message is shown to the user as it is. */
export class RelayError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly pane?: Pane,
  ) {
    super(message);
  }
}
