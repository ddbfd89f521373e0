import * as z from 'zod';
import { spendSchema } from './usage.ts';

export const paneStatusSchema = z.enum(['running', 'waiting_input', 'idle', 'error', 'exited', 'detached']);
export type PaneStatus = z.infer<typeof paneStatusSchema>;

export const paneDetailSchema = z.enum(['thinking', 'tool', 'complete', 'possibly_waiting']);
export type PaneDetail = z.infer<typeof paneDetailSchema>;

export const inputTypeSchema = z.enum(['text', 'choice', 'confirm']);
export type InputType = z.infer<typeof inputTypeSchema>;

export const replyStateSchema = z
  .enum(['confirmed', 'delivered', 'incomplete', 'unknown'])
  .describe('confirmed: took effect. delivered: typed, no effect seen. incomplete: stopped midway.');
export type ReplyState = z.infer<typeof replyStateSchema>;

export const optionDetailSchema = z.object({
  description: z.string().optional(),
  takes_text: z.boolean().optional().describe('The answer may carry `text`.'),
  needs_text: z.boolean().optional().describe('The answer must carry `text`.'),
  checked: z.boolean().optional(),
  refuses: z.boolean().optional(),
  lasting: z.boolean().optional().describe('Grants more than this one request.'),
});
export type OptionDetail = z.infer<typeof optionDetailSchema>;

export const continuationSchema = z
  .object({
    at: z.string(),
    text: z.string(),
    device: z.string(),
    reply_id: z.string(),
    state: z.enum(['scheduled', 'sending', ...replyStateSchema.options, 'refused', 'dropped']),
    reason: z.string().optional().describe('Why it was refused or dropped.'),
  })
  .describe('A message that the relay sends after a usage limit has reset, and what became of it.');
export type Continuation = z.infer<typeof continuationSchema>;

export const memoryAlertSchema = z.object({
  kind: z.enum(['high', 'killed']).describe('high: above the limit. killed: an out-of-memory kill.'),
  at: z.string(),
  text: z.string().describe('What happened, in words.'),
  certain: z.boolean().optional().describe('Of a kill. False when its pane is inferred.'),
});
export type MemoryAlert = z.infer<typeof memoryAlertSchema>;

export const ruleOfferSchema = z
  .object({
    state: z
      .enum(['no_rule', 'suggested', 'counting', 'sending', 'given', 'cancelled', 'refused'])
      .describe('no_rule: one could be made for this question.'),
    rule_id: z.string().optional(),
    answer: z.string().optional(),
    at: z.string().optional().describe('When the countdown ends.'),
    countdown_s: z.number().optional(),
    note: z.string().optional().describe('Why the rule is paused, or its answer was not given.'),
  })
  .describe('What automation does about the open question. Only while it is switched on.');
export type RuleOffer = z.infer<typeof ruleOfferSchema>;

export const paneSchema = z
  .object({
    uid: z.string().describe('Opaque and never reused. Accepted wherever `pane_id` is.'),
    pane_id: z.string().describe("tmux's id: `%3` on the unnamed server, `NAME:%3` on others."),
    source: z.string(),
    session: z.string(),
    window: z.string(),
    window_index: z.number(),
    title: z.string().describe("The title that the program set: for an agent, its session's title."),
    name: z.string().nullable().describe('The name that the user gave the pane.'),
    cwd: z.string(),
    branch: z.string().nullable(),
    command: z.string().describe('The program in the foreground.'),
    remote: z
      .boolean()
      .optional()
      .describe('It is on another machine or in a container, and so is its `cwd`.'),
    attach: z.string().nullable().describe('A shell command that opens the pane at the desk.'),
    agent: z.string().nullable(),
    session_id: z.string().optional().describe("The agent's own id for its session, where it reported one."),
    task: z.string().optional().describe('The id of the task that its agent works on.'),
    model: z.string().optional(),
    usage: spendSchema.optional().describe('What its agents have used, once they have made a call.'),
    role: z.literal('conductor').optional().describe("It is the conductor's own pane, and is open."),
    permission_mode: z.string().optional(),
    muted: z.boolean(),
    snoozed_until: z.string().optional().describe('Its notifications are put off until then.'),
    status: paneStatusSchema,
    detail: paneDetailSchema.nullable(),
    exit_code: z.number().optional(),
    memory_bytes: z.number().optional().describe("What the pane's processes use. A change is no event."),
    memory_alert: memoryAlertSchema.optional(),
    started_at: z.string().describe('When Beckon first saw the pane.'),
    since: z.string().describe('When the status, or the question, last changed.'),
    summary: z.string(),
    turn_id: z.string().describe('Changes when the agent takes a new turn.'),
    screen_id: z.string().describe('Changes with the screen, spinners and timers aside.'),
    composer: z.boolean().describe("An agent's composer is on screen, so a message can be sent."),
    draft: z.string().optional().describe('Text typed at the desk and not yet sent.'),
    reveal: z
      .object({ label: z.string(), keys: z.array(z.string()) })
      .optional()
      .describe('Keys that decide nothing, and bring a folded question or further options into sight.'),
    usage_limit: z
      .object({ text: z.string(), resets_at: z.string().optional(), continue_at: z.string().optional() })
      .optional()
      .describe("The agent's turn ended at a usage limit. `text` is its own words."),
    continuation: continuationSchema.optional(),
    prompt_id: z.string().optional().describe('Names one asking. This and what follows: only while waiting.'),
    input_type: inputTypeSchema.optional(),
    prompt: z.string().optional(),
    context: z.string().optional().describe('What is being approved: the command, diff or plan.'),
    options: z.array(z.string()).optional(),
    option_details: z.array(optionDetailSchema).optional(),
    step: z.string().optional().describe('Which of several questions this is: "Database, 1 of 3".'),
    multi: z.boolean().optional(),
    secret: z.boolean().optional(),
    partial: z.boolean().optional().describe('The screen hides part of the context or the options.'),
    pause: z
      .object({ cancel: z.boolean().describe('"no" is possible too.') })
      .optional()
      .describe('A confirm that only asks to go on, such as "Press Enter".'),
    automation: ruleOfferSchema.optional(),
    answered: z
      .object({ reply_id: z.string(), state: replyStateSchema, device: z.string() })
      .optional()
      .describe('An answer that was typed while the question still stands. Another needs `resend`.'),
    lines: z.array(z.string()).describe('The last few lines, with SGR colour.'),
  })
  .meta({ id: 'Pane' });
export type Pane = z.infer<typeof paneSchema>;

export const panePatchSchema = z.strictObject({
  name: z.string().max(100).nullable().optional().describe('Null or empty takes the name away.'),
  muted: z.boolean().optional(),
});
export type PanePatch = z.infer<typeof panePatchSchema>;

export const sourceStatusSchema = z
  .object({
    name: z.string(),
    state: z.enum(['watching', 'no_server', 'failing', 'connecting', 'unreachable']),
    message: z.string().optional().describe('Why it is failing or unreachable.'),
    remote: z.boolean().optional().describe('It is behind a command prefix.'),
  })
  .meta({ id: 'Source' });
export type SourceStatus = z.infer<typeof sourceStatusSchema>;
