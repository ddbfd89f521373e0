import * as z from 'zod';

export const agentHooksSchema = z.object({
  agent: z.string(),
  state: z
    .enum(['installed', 'outdated', 'not_installed', 'no_agent', 'unreadable'])
    .describe('outdated: `beckon hooks install` would change something. no_agent: it was not found here.'),
  path: z.string().describe('The file that holds, or would hold, the hooks.'),
  message: z.string().optional().describe('Why the file cannot be read.'),
  last_report_at: z.string().optional().describe('Since the relay started.'),
});
export type AgentHooks = z.infer<typeof agentHooksSchema>;

export const hooksStatusSchema = z
  .object({
    agents: z.array(agentHooksSchema),
    fault: z.string().optional().describe('Why no hook can reach the relay.'),
  })
  .meta({ id: 'Hooks' });
export type HooksStatus = z.infer<typeof hooksStatusSchema>;
