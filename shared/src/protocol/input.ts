import * as z from 'zod';
import { isKeyName, KEY_NAMES } from './keys.ts';
import { inputTypeSchema, replyStateSchema } from './pane.ts';

const id = z.string().min(1).max(200);
const replyId = id.optional().describe('Chosen by the client. Repeating it gets the stored outcome.');
const replaceDraft = z
  .string()
  .optional()
  .describe("The pane's `draft`, exactly, to put this in its place. The audit log keeps the old text.");
const option = z.union([z.number(), z.string()]);

export const answerRequestSchema = z.strictObject({
  type: inputTypeSchema,
  value: z
    .union([z.string(), z.number(), z.boolean(), z.array(option).max(200)])
    .describe(
      'text: a string. choice: a number from 1 or the label; an array when multi. confirm: a boolean.',
    ),
  text: z.string().optional().describe('Goes with an option that takes text.'),
  prompt_id: id.optional().describe('Without it, the reply answers whatever is open.'),
  reply_id: replyId,
  replace_draft: replaceDraft,
  scroll: z
    .boolean()
    .optional()
    .describe(
      'In a multi-select that scrolls: set these ticks, and show more options in place of submitting.',
    ),
  resend: z.boolean().optional().describe('Answer again, after an answer that showed no effect.'),
});
export type AnswerRequest = z.infer<typeof answerRequestSchema>;

export const messageRequestSchema = z.strictObject({
  text: z.string().min(1),
  turn_id: id.optional(),
  after_reply: id
    .optional()
    .describe("An earlier message's `reply_id`. The turn that it started will do too."),
  reply_id: replyId,
  replace_draft: replaceDraft,
  send_draft: z
    .boolean()
    .optional()
    .describe("`text` is the pane's `draft`, exactly, which is sent as it stands."),
  shell: z.boolean().optional().describe('Allows a leading `!`, which the agent runs in a shell unasked.'),
});
export type MessageRequest = z.infer<typeof messageRequestSchema>;

export const continueRequestSchema = z.strictObject({
  turn_id: id,
  at: z.iso.datetime({ offset: true }).optional().describe('By default a minute after `resets_at`.'),
  text: z.string().trim().min(1).max(4000).optional().describe('By default "Continue where you left off."'),
});
export type ContinueRequest = z.infer<typeof continueRequestSchema>;

export const pictureRequestSchema = z.strictObject({
  data: z.base64().describe('A PNG, JPEG or WebP file of at most 750 kB, in base64.'),
});
export const savedPictureSchema = z.object({ path: z.string(), expires_at: z.string() });
export type SavedPicture = z.infer<typeof savedPictureSchema>;

export const interruptRequestSchema = z.strictObject({ turn_id: id, reply_id: replyId });
export type InterruptRequest = z.infer<typeof interruptRequestSchema>;

const key = z.string().refine((name) => isKeyName(name) || /^\P{C}$/u.test(name), {
  message: `Expected one printable character or one of ${KEY_NAMES.join(', ')}`,
});

export const keysRequestSchema = z.strictObject({
  screen_id: id,
  keys: z.array(key).max(50).optional(),
  text: z.string().optional().describe('Typed before the keys.'),
  reply_id: replyId,
});
export type KeysRequest = z.infer<typeof keysRequestSchema>;

export const replyOutcomeSchema = z
  .object({ reply_id: z.string(), state: replyStateSchema })
  .meta({ id: 'ReplyOutcome' });
export type ReplyOutcome = z.infer<typeof replyOutcomeSchema>;

export const inputActionSchema = z.enum(['answer', 'message', 'interrupt', 'keys']);
export type InputAction = z.infer<typeof inputActionSchema>;

export const auditFormatSchema = z.enum(['jsonl', 'csv']);
export type AuditFormat = z.infer<typeof auditFormatSchema>;

export const auditEntrySchema = z
  .object({
    id: z.number().describe('Pass the last one as `before` to get the next page.'),
    at: z.string(),
    device: z.string(),
    action: z
      .enum([...inputActionSchema.options, 'task', 'attach'])
      .describe(
        'task: an act of the conductor on tasks. It has no pane, and `pane_name` is its task or project. attach: a terminal was opened in a browser.',
      ),
    uid: z.string(),
    pane_id: z.string(),
    pane_name: z.string().describe('What the pane was called at the time.'),
    prompt: z.string().nullable(),
    context: z.string().nullable(),
    reply_id: z.string(),
    value: z.string().nullable().describe('What was sent, in words. Null for a secret, or what may be one.'),
    state: z.enum([...replyStateSchema.options, 'sending', 'refused']),
    reason: z.string().nullable().describe("A refusal's error code."),
    message: z.string().nullable().describe("A refusal's cause, in words."),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof auditEntrySchema>;
