import * as z from 'zod';
import { requestId } from './tasks.ts';

export const conductorRightSchema = z.enum(['answer', 'message', 'start', 'approve']);
export type ConductorRight = z.infer<typeof conductorRightSchema>;

export const conductorStatusSchema = z
  .object({
    state: z
      .enum(['stopped', 'starting', 'idle', 'working', 'asking', 'failed'])
      .describe('asking: its own pane has a question for you. failed: it could not be kept running.'),
    problem: z.string().nullable().describe('Why it failed, or what holds it up.'),
    agent: z.string(),
    uid: z.string().nullable().describe('Its pane, or the last that it had.'),
    has_context: z.boolean().describe('A start goes on with an earlier conversation.'),
    queued: z.number().describe('The messages that it has yet to be given.'),
    heartbeat_minutes: z.number().describe('0 for none.'),
    last_check_at: z.string().nullable(),
    next_check_at: z.string().nullable(),
    may: z
      .record(z.string(), z.array(conductorRightSchema))
      .describe('By project, beside reading and escalating.'),
    warnings: z.array(z.string()).describe('What of its settings is not in force.'),
    folder: z.string(),
  })
  .meta({ id: 'ConductorStatus' });
export type ConductorStatus = z.infer<typeof conductorStatusSchema>;

export const conductorKindSchema = z
  .enum(['check', 'action', 'alert', 'route', 'spawn', 'ask'])
  .describe('check: a heartbeat. ask: a message of yours. spawn: a task or a fork.');
export type ConductorKind = z.infer<typeof conductorKindSchema>;

export const conductorLinkSchema = z.object({
  label: z.string(),
  uid: z.string().optional(),
  task: z.string().optional(),
});
export type ConductorLink = z.infer<typeof conductorLinkSchema>;

export const conductorEntrySchema = z
  .object({
    id: z.number().describe('Pass the last one as `before` to get the next page.'),
    at: z.string(),
    kind: conductorKindSchema,
    state: z
      .enum(['queued', 'done', 'unsure', 'refused'])
      .describe('Of a check or an ask, done means typed.'),
    text: z.string(),
    why: z.string().optional().describe('Of an act: the reason that the conductor gave.'),
    reason: z.string().optional().describe('Why it was refused, or is unsure.'),
    links: z.array(conductorLinkSchema).describe('The panes and tasks that it is about.'),
    device: z.string().optional().describe('Of an ask: who wrote it.'),
    reply: z.string().optional().describe('Of a check or an ask: what the conductor said, in Markdown.'),
    proposal: z
      .object({ project: z.string(), msg: z.string() })
      .optional()
      .describe('A task that it was not allowed to start.'),
  })
  .meta({ id: 'ConductorEntry' });
export type ConductorEntry = z.infer<typeof conductorEntrySchema>;

export const conductorMessageSchema = z.strictObject({
  text: z.string().trim().min(1, 'expected some text').max(20_000, 'expected at most 20,000 characters'),
  route: z.boolean().optional().describe('It is a task for which keywords found no project.'),
  request_id: requestId,
});
export type ConductorMessage = z.infer<typeof conductorMessageSchema>;

export const conductorStartSchema = z.strictObject({
  fresh: z.boolean().optional().describe('Begin a new conversation. Its notes stay.'),
});

export const conductorFilesSchema = z
  .object({ policy: z.string(), notes: z.string() })
  .meta({ id: 'ConductorFiles' });
export type ConductorFiles = z.infer<typeof conductorFilesSchema>;

export const conductorPolicySchema = z.strictObject({
  policy: z.string(),
  was: z.string().optional().describe('Refuse unless the file still reads so.'),
});
