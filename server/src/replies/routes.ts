import {
  answerRequestSchema,
  auditEntrySchema,
  auditFormatSchema,
  interruptRequestSchema,
  keysRequestSchema,
  messageRequestSchema,
  replyOutcomeSchema,
} from '@beckon/shared/protocol/input';
import { createRoute } from '@hono/zod-openapi';
import * as z from 'zod';
import type { CoreReplies } from '../core.ts';
import { optional, pageSize, paneIdSchema, paneParams, wholeNumber } from '../http/parameters.ts';
import { createRouter, givesJson, type Router, refusal, takesJson } from '../http/router.ts';

const tags = ['Input'];

function inputRoute<Body extends z.ZodType>(name: string, body: Body, summary: string) {
  return createRoute({
    method: 'post',
    path: `/panes/{id}/${name}`,
    tags,
    summary,
    request: { params: paneParams, body: takesJson(body) },
    responses: givesJson(replyOutcomeSchema, 'What became of it, after waiting up to 3 s for an effect.'),
  });
}

const answer = inputRoute('input', answerRequestSchema, 'Answer the open question');
const message = inputRoute('messages', messageRequestSchema, "Send a message to an agent's composer");
const interrupt = inputRoute('interrupt', interruptRequestSchema, "Stop a working agent's turn");
const keys = inputRoute('keys', keysRequestSchema, 'Press keys by hand');

const outcome = createRoute({
  method: 'get',
  path: '/replies/{reply_id}',
  tags,
  summary: "Get a reply's outcome again",
  request: { params: z.object({ reply_id: z.string() }) },
  responses: givesJson(replyOutcomeSchema, 'A reply that was refused gives its refusal instead.'),
});

const auditFilters = z.object({
  before: wholeNumber(0).describe('The `id` of the last entry of the previous page.'),
  pane: optional(paneIdSchema),
  device: optional(z.string()).describe("A device's name."),
  prompt_id: optional(z.string().max(200)),
  action: optional(auditEntrySchema.shape.action),
  state: optional(auditEntrySchema.shape.state),
  q: optional(z.string().max(1000)).describe('Text in the question, the value, or a name.'),
});

const audit = createRoute({
  method: 'get',
  path: '/audit',
  tags,
  summary: 'Read the audit log',
  request: { query: auditFilters.extend({ limit: pageSize({ usual: 100, most: 1000 }) }) },
  responses: givesJson(z.array(auditEntrySchema), 'Newest first: one entry for each input or refusal.'),
});

const EXPORT_TYPES = { jsonl: 'application/x-ndjson', csv: 'text/csv' };

const auditExport = createRoute({
  method: 'get',
  path: '/audit/export',
  tags,
  summary: 'Download the whole audit log',
  request: {
    query: auditFilters.extend({ format: optional(auditFormatSchema).describe('jsonl by default.') }),
  },
  responses: {
    200: {
      description: 'Newest first, an entry a row.',
      content: { [EXPORT_TYPES.jsonl]: { schema: z.string() }, [EXPORT_TYPES.csv]: { schema: z.string() } },
    },
    ...refusal,
  },
});

/** These routes leave it to the core to refuse one who may not write, so that the refusal is audited. */
export function replyRoutes(replies: CoreReplies): Router {
  return createRouter()
    .openapi(answer, async (c) =>
      c.json(await replies.answer(c.req.valid('param').id, c.req.valid('json'), c.var.sender), 200),
    )
    .openapi(message, async (c) =>
      c.json(await replies.message(c.req.valid('param').id, c.req.valid('json'), c.var.sender), 200),
    )
    .openapi(interrupt, async (c) =>
      c.json(await replies.interrupt(c.req.valid('param').id, c.req.valid('json'), c.var.sender), 200),
    )
    .openapi(keys, async (c) =>
      c.json(await replies.keys(c.req.valid('param').id, c.req.valid('json'), c.var.sender), 200),
    )
    .openapi(outcome, async (c) => c.json(await replies.outcome(c.req.valid('param').reply_id), 200))
    .openapi(audit, (c) => {
      const { q, ...filter } = c.req.valid('query');
      return c.json(replies.audit({ ...filter, text: q }), 200);
    })
    .openapi(auditExport, async (c) => {
      const { q, format = 'jsonl', ...filter } = c.req.valid('query');
      const { exportAudit } = await import('./audit-export.ts');
      return c.body(exportAudit(replies, { ...filter, text: q }, format), 200, {
        'Content-Type': `${EXPORT_TYPES[format]}; charset=utf-8`,
        'Content-Disposition': `attachment; filename="beckon-audit.${format}"`,
      });
    });
}
