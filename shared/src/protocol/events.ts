import * as z from 'zod';
import { replyOutcomeSchema } from './input.ts';
import { outputSchema } from './output.ts';
import { paneSchema, sourceStatusSchema } from './pane.ts';
import { taskSchema } from './tasks.ts';

const sources = z.array(sourceStatusSchema);
const faults = z.array(z.string()).describe('What of adapters.yaml is not in force.');

export const relayEventSchema = z
  .discriminatedUnion('event', [
    z.object({
      event: z.literal('snapshot'),
      panes: z.array(paneSchema),
      sources,
      rule_faults: faults,
      has_tasks: z.boolean().optional().describe('There are tasks or projects, which a client can fetch.'),
      has_budgets: z.boolean().optional().describe('A budget is set, whose state a client can fetch.'),
    }),
    z.object({ event: z.literal('pane_update'), ...paneSchema.shape }),
    z.object({ event: z.literal('pane_removed'), uid: z.string(), pane_id: z.string() }),
    z.object({ event: z.literal('reply_update'), uid: z.string(), ...replyOutcomeSchema.shape }),
    z.object({ event: z.literal('sources_update'), sources }),
    z.object({ event: z.literal('rules_update'), rule_faults: faults }),
    z.object({ event: z.literal('quick_replies_update') }),
    z.object({ event: z.literal('task_update'), ...taskSchema.shape }),
    z.object({ event: z.literal('task_removed'), id: z.string() }),
    z.object({ event: z.literal('projects_update') }),
    z.object({ event: z.literal('chats_update') }),
    z.object({ event: z.literal('conductor_update') }),
    z.object({ event: z.literal('usage_update') }),
    z.object({ event: z.literal('workspaces_update') }),
    z.object({ event: z.literal('output'), uid: z.string(), pane_id: z.string(), ...outputSchema.shape }),
    z.object({ event: z.literal('conversation'), uid: z.string() }),
    z.object({ event: z.literal('heartbeat'), at: z.string() }),
  ])
  .meta({ id: 'Event' });
export type RelayEvent = z.infer<typeof relayEventSchema>;

export const eventBatchSchema = z
  .object({
    events: z.array(relayEventSchema).describe('What a stream would have sent. The last is a heartbeat.'),
    last_event_id: z.string().describe('Pass it as `after` the next time.'),
  })
  .meta({ id: 'EventBatch' });
export type EventBatch = z.infer<typeof eventBatchSchema>;
