import * as z from 'zod';
import { promptText, requestId } from './tasks.ts';

export const launcherSchema = z
  .object({
    name: z.string(),
    installed: z.boolean().describe("Its program is on the relay's PATH."),
    is_default: z.boolean(),
    can_resume: z.boolean(),
    can_fork: z.boolean(),
  })
  .meta({ id: 'Launcher' });
export type LauncherInfo = z.infer<typeof launcherSchema>;

export const agentChoicesSchema = z.object({
  agents: z.array(launcherSchema),
  mcps: z.array(z.string()).describe('The MCP servers that Beckon can hand to an agent.'),
  max_agents: z.number().describe('How many tasks may work at once.'),
});
export type AgentChoices = z.infer<typeof agentChoicesSchema>;

export const newAgentSchema = z.strictObject({
  cwd: z.string().min(1).max(4096).describe('An existing folder. `~` is the home folder.'),
  agent: z.string().max(100).optional(),
  workspace: z
    .string()
    .max(100)
    .optional()
    .describe('It runs in this workspace, and `cwd` is a folder there.'),
  msg: promptText.optional(),
  request_id: requestId,
});
export type NewAgent = z.infer<typeof newAgentSchema>;

export const resumeRequestSchema = z.strictObject({ request_id: requestId });

export const agentSessionSchema = z
  .object({
    session_id: z.string().describe("The agent's own id for it."),
    agent: z.string(),
    cwd: z.string(),
    title: z.string(),
    summary: z.string().describe('Its last words.'),
    at: z.string().describe('When it last took a turn.'),
    uid: z.string().describe('The pane that it last ran in, which may be gone.'),
    running: z.boolean().describe('It is still in that pane, so it cannot be resumed.'),
    task: z.string().optional().describe('The task that it worked on.'),
    source: z.string().optional().describe('That of its pane, where `cwd` is not on this machine.'),
  })
  .meta({ id: 'AgentSession' });
export type AgentSession = z.infer<typeof agentSessionSchema>;
