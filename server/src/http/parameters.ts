import type { MiddlewareHandler } from 'hono';
import * as z from 'zod';
import { RelayError } from '../relay-error.ts';

export const paneIdSchema = z
  .string()
  .min(1)
  .max(200)
  .describe("A pane's `uid` or `pane_id`: `%3` (in a URL `%253`), a bare `3`, or `NAME:%3`.");

export const paneParams = z.object({ id: paneIdSchema });

export function wholeNumber(min: number) {
  const error = `expected a whole number from ${min}`;
  return optional(z.coerce.number({ error }).int({ error }).min(min, { error }));
}

/** The `limit` of a paged route. Who asks for more than a page holds gets a full page. */
export function pageSize({ usual, most }: { usual: number; most: number }) {
  return wholeNumber(1)
    .transform((limit) => Math.min(limit ?? usual, most))
    .describe(`${usual} by default, and at most ${most}.`);
}

/** A query parameter that may be left out or, as forms do, left empty. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((text) => (text === '' ? undefined : text), schema.optional());
}

/** Sent as it is, the id `%31` decodes to `1`, and an answer would go to pane %1. */
export const refuseUnencodedPaneId: MiddlewareHandler = async (c, next) => {
  const [, number] =
    /^\/panes\/(?:[\w-]+:)?%(?!25\d)(\d{2,})(?:\/|$)/.exec(new URL(c.req.url).pathname) ?? [];
  if (number)
    throw new RelayError('invalid', `id: in a URL, write pane %${number} as %25${number} or as ${number}.`);
  await next();
};
