import { ERROR_STATUS } from '@beckon/shared/protocol/error-codes';
import type { Context, ErrorHandler } from 'hono';
import { RateLimitError } from '../access/rate-limit.ts';
import { RelayError } from '../relay-error.ts';

export function errorHandler(warn: (message: string) => void): ErrorHandler {
  return function answerError(error, c) {
    if (error instanceof RelayError) return refuse(c, error);
    warn(`${c.req.method} ${c.req.path} failed: ${error.stack}`);
    return refuse(c, new RelayError('internal', `The relay failed: ${error.message}`));
  };
}

export function notFound(c: Context): Response {
  const message = `There is no ${c.req.method} ${c.req.path}. GET /openapi.json lists the routes.`;
  return refuse(c, new RelayError('not_found', message));
}

function refuse(c: Context, error: RelayError): Response {
  const { code, message, pane } = error;
  if (error instanceof RateLimitError) c.header('Retry-After', String(error.retryAfterSeconds));
  return c.json({ error: { code, message }, pane }, ERROR_STATUS[code]);
}
