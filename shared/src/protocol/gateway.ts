import * as z from 'zod';

// These formats are older than Beckon, so the names are camelCase, and an unknown field is passed over.

const MAX_CHOICES = 100;
/** A number below this counts seconds: as milliseconds it would be a day in 1973. */
const SECONDS_BELOW = 1e11;

const id = z
  .union([z.string().min(1).max(200), z.number()])
  .transform(String)
  .describe('A name of your choosing.');

const moment = z
  .union([z.number(), z.string()])
  .transform((time) => {
    if (Number.isNaN(Number(time))) return Date.parse(String(time));
    return Number(time) < SECONDS_BELOW ? Number(time) * 1000 : Number(time);
  })
  .refine(Number.isFinite, 'expected an ISO 8601 time, or a Unix time')
  .describe('ISO 8601, or a Unix time in seconds or milliseconds.');

const state = z.enum(['WORKING', 'PENDING', 'IDLE', 'ERROR', 'DONE']);
export type ReportedState = z.infer<typeof state>;

const prompt = z
  .object({
    id,
    kind: z.enum(['menu', 'yn', 'text']),
    text: z.string().nullish(),
    context: z.string().nullish().describe('What is being approved: the command, diff or plan.'),
    secret: z.boolean().nullish().describe('The answer is never stored. Left out, the words decide.'),
    choices: z
      .array(z.object({ key: id, label: z.string().nullish() }))
      .max(MAX_CHOICES)
      .nullish(),
  })
  .refine(({ kind, choices }) => kind !== 'menu' || Boolean(choices?.length), {
    path: ['choices'],
    error: 'a menu needs at least one',
  })
  .refine(({ choices }) => new Set(choices?.map(({ key }) => key)).size === (choices?.length ?? 0), {
    path: ['choices'],
    error: 'each needs a key of its own',
  });
export type ReportedPrompt = z.infer<typeof prompt>;

const about = {
  repoPath: z.string().max(4096).nullish(),
  pid: z.number().int().nullish().describe("While this runs on the relay's machine, the session is alive."),
  startedAt: moment.nullish().describe('A later one begins a session anew that has ended.'),
  meta: z.record(z.string(), z.unknown()).nullish(),
};

const progress = { state, details: z.string().nullish(), lastEventAt: moment.nullish() };

const stateEventSchema = z.object({
  event: z.undefined().optional().meta({ type: 'null', description: 'Left out.' }),
  source: z.string().max(200).nullish(),
  sessionId: id,
  ...progress,
  ...about,
  prompt: prompt.nullish(),
});
export type StateEvent = z.infer<typeof stateEventSchema>;

const ackEventSchema = z.object({
  event: z.literal('PROMPT_ACK'),
  sessionId: id,
  promptId: id,
  selection: z.union([z.string(), z.number(), z.boolean()]).nullish(),
});
export type AckEvent = z.infer<typeof ackEventSchema>;

export const gatewayEventSchema = z.discriminatedUnion('event', [stateEventSchema, ackEventSchema], {
  error: ({ code }) =>
    code === 'invalid_union' ? 'expected "PROMPT_ACK", or a state in its place' : undefined,
});

export const taskUpsertSchema = z.object({ taskId: id, agent: z.string().max(200).nullish(), ...about });
export type TaskUpsert = z.infer<typeof taskUpsertSchema>;

export const taskStateSchema = z.object({ taskId: id, ...progress });
export type TaskState = z.infer<typeof taskStateSchema>;

export const taskDoneSchema = z.object({
  taskId: id,
  exitCode: z.number().int().nullish(),
  lastLines: z.union([z.string(), z.array(z.string())]).nullish(),
  quiet: z.boolean().nullish().describe('The end is no news: it shows neither as finished nor as an error.'),
});
export type TaskDone = z.infer<typeof taskDoneSchema>;

export const receiptSchema = z
  .object({
    paneId: z.string().describe("The session's `pane_id`."),
    applied: z.boolean().describe('False for an event that came too late to count.'),
  })
  .meta({ id: 'Receipt' });
export type Receipt = z.infer<typeof receiptSchema>;

export const selectedSchema = z
  .object({
    promptId: z.string(),
    selection: z.string().describe("The text, the choice's key, or yes or no."),
  })
  .meta({ id: 'Selected' });
export type Selected = z.infer<typeof selectedSchema>;
