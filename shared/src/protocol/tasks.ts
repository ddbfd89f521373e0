import * as z from 'zod';
import { diffCountsSchema, diffSchema, lineCommentSchema } from './diff.ts';
import { onApproveSchema } from './projects.ts';
import { budgetSchema, spendSchema } from './usage.ts';

/** A prompt is one argument of the agent's command, and Linux allows that 128 KiB. */
const MAX_PROMPT_BYTES = 100_000;

function fits(text: string): boolean {
  const beyond = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  // In UTF-8. Each half of a surrogate pair stands for two bytes.
  const bytes = text.length + beyond(/[\u0080-\uffff]/g) + beyond(/[\u0800-\ud7ff\ue000-\uffff]/g);
  return bytes <= MAX_PROMPT_BYTES;
}

export const promptText = z
  .string()
  .refine((text) => text.trim() !== '', 'expected some text')
  .refine((text) => !text.includes('\0'), 'expected text without a NUL character')
  .refine(fits, 'expected at most 100 kB of text');

export const requestId = z
  .string()
  .min(1)
  .max(200)
  .optional()
  .describe('Chosen by the client. A repeat does nothing again, and gets what the first got.');

const taskId = z.string().min(1).max(40);
const name = z.string().min(1).max(100);
const names = z.array(z.string().regex(/^\w[\w.:@/-]{0,99}$/, 'expected a name')).max(30);

export const taskStatusSchema = z.enum(['backlog', 'planning', 'running', 'review', 'done']);
export type TaskStatus = z.infer<typeof taskStatusSchema>;

export const agentPhaseSchema = z.enum(['brainstorm', 'plan', 'execute']);
export type AgentPhase = z.infer<typeof agentPhaseSchema>;

export const phaseSchema = z.enum([...agentPhaseSchema.options, 'review']);
export type Phase = z.infer<typeof phaseSchema>;

export const outcomeSchema = z
  .enum(['merged', 'pushed', 'pull_request', 'accepted', 'failed', 'cancelled'])
  .describe('accepted: a brainstorm without a project, or a task that needed no change.');
export type Outcome = z.infer<typeof outcomeSchema>;

export const taskActionSchema = z
  .enum(['start', 'approve', 'reject', 'cancel', 'push', 'retry', 'resume', 'test', 'finish'])
  .describe(
    'push: after a hold. retry: a fresh agent. resume: the same conversation. finish: with no change.',
  );
export type TaskAction = z.infer<typeof taskActionSchema>;

export const taskSessionSchema = z.object({
  id: z.string(),
  phase: agentPhaseSchema,
  status: z.enum(['active', 'complete']),
  started_at: z.string(),
  duration: z.number().describe('In seconds. While it is active: up to the last change of the task.'),
  summary: z.string(),
  tmuxSession: z.string().nullable(),
  claudeSessionId: z
    .string()
    .nullable()
    .describe("The agent's own id for its session, whichever agent it is."),
  uid: z.string().nullable().describe('Its pane, which may have expired.'),
  artifact: z.string().nullable().describe('The design or plan, in Markdown. Cut short in lists and events.'),
  output: z.string().describe("The agent's last message or lines. Cut short in lists and events."),
});
export type TaskSession = z.infer<typeof taskSessionSchema>;

export const problemSchema = z
  .object({
    kind: z.enum([
      'start',
      'setup',
      'agent',
      'feedback',
      'conflict',
      'dirty_checkout',
      'hook',
      'changed',
      'push',
      'pull_request',
      'git',
      'kept',
    ]),
    message: z.string().describe('What happened, and what to do.'),
    output: z.string().optional().describe('The last that the command printed.'),
  })
  .describe('Why a task failed or an approval stopped. kept: a finished task whose worktree was left.');
export type Problem = z.infer<typeof problemSchema>;

export const testResultSchema = z.object({
  state: z.enum(['running', 'passed', 'failed']),
  command: z.string(),
  duration: z.number().describe('In seconds.'),
  outdated: z.boolean().describe('The files have changed since.'),
  output: z.string().describe('Its last lines. Cut short in lists and events.'),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const decisionSchema = z.object({
  at: z.string(),
  device: z.string(),
  phase: phaseSchema,
  verdict: z.enum(['approved', 'rejected']),
  text: z.string().describe('The commit message, or what was sent back. Cut short in lists and events.'),
});
export type Decision = z.infer<typeof decisionSchema>;

export const taskSchema = z
  .object({
    id: z.string().describe('Such as `t-007`. Never reused.'),
    revision: z.number().describe('Rises with every change, but for those that spending makes.'),
    project: z.string().nullable().describe('Null for a brainstorm before any project.'),
    msg: z.string(),
    title: z.string().describe('The start of the message, on one line.'),
    agent: z.string(),
    status: taskStatusSchema,
    phase: phaseSchema,
    phases: z.array(phaseSchema).describe('All that it goes through, in order.'),
    time: z.string().describe('When it was made.'),
    since: z.string().describe('When its status last changed.'),
    device: z.string().describe('The device or trigger that made it.'),
    branch: z.string().nullable(),
    base: z.string().nullable(),
    worktree: z.string().nullable().describe('Null before the start, and once it is removed.'),
    workspace: z.string().optional().describe('The workspace that has its worktree.'),
    workspace_stopped: z.literal(true).optional().describe('It cannot go on before that is started.'),
    skills: z.array(z.string()),
    mcps: z.array(z.string()),
    tmuxSession: z.string().nullable(),
    pane_id: z.string().nullable().describe("Of its agent's pane, while that is open."),
    uid: z.string().nullable().describe('Of the same pane.'),
    agentStatus: z.enum(['thinking', 'running', 'waiting', 'idle', 'error', 'complete']),
    parentTask: z.string().nullable(),
    after: z.array(z.string()),
    waits_for: z
      .enum(['start', 'tasks', 'budget', 'place', 'reply'])
      .nullable()
      .describe(
        'In the backlog: the user, those in `after`, room in a budget, or a free place. reply: a turn ended with nothing ready.',
      ),
    budget: z
      .string()
      .optional()
      .describe(
        'In words, with the way out: the spent budget that it waits for, or that a rejection would meet.',
      ),
    budget_kind: budgetSchema.shape.kind
      .optional()
      .describe("Of that budget. Under the task's own, a rejection is refused."),
    usage: spendSchema.optional().describe('What its agents have used, once they have made a call.'),
    held_by: z.array(z.string()).describe('The failed or cancelled tasks before it, at any distance.'),
    ready: z.boolean().describe("A diff, a document or a held push waits for the user's decision."),
    diff: diffCountsSchema.nullable(),
    diff_id: z.string().nullable().describe('Names what waits for a decision: the diff, or the document.'),
    tests: testResultSchema.nullable(),
    on_approve: onApproveSchema.nullable(),
    approval: z
      .enum(['commit', 'merge', 'held', 'push', 'pull_request', 'clean_up'])
      .nullable()
      .describe('The step of an approval that is under way.'),
    commit: z.string().nullable(),
    pull_request: z.string().nullable().describe('Its address.'),
    outcome: outcomeSchema.nullable().describe('Set when it is done.'),
    problem: problemSchema.nullable(),
    actions: z
      .array(z.enum([...taskActionSchema.options, 'fork', 'convert', 'delete']))
      .describe('Possible now.'),
    sessions: z.array(taskSessionSchema),
    decisions: z.array(decisionSchema),
  })
  .meta({ id: 'Task' });
export type Task = z.infer<typeof taskSchema>;

const taskDetails = {
  msg: promptText,
  project: name.nullable().optional().describe('Left out, it is found by keyword. Null: a free brainstorm.'),
  agent: name.optional(),
  phase: agentPhaseSchema.optional(),
  skills: names.optional(),
  mcps: names.optional(),
  branch: z.string().min(1).max(200).optional(),
};

const start = z.boolean().optional().describe('False leaves it in the backlog until it is started.');

export const newTaskSchema = z.strictObject({
  ...taskDetails,
  after: z.array(taskId).max(50).optional(),
  start,
  request_id: requestId,
});
export type NewTask = z.infer<typeof newTaskSchema>;

export const newChainSchema = z.strictObject({
  steps: z.array(z.strictObject(taskDetails)).min(1).max(20).describe('Each comes after the one before it.'),
  start,
  request_id: requestId,
});
export type NewChain = z.infer<typeof newChainSchema>;

export const taskPatchSchema = z.strictObject({
  action: taskActionSchema.optional(),
  diff_id: z.string().max(200).optional().describe('With approve or reject: what the user was shown.'),
  note: z.string().max(20_000).optional().describe('With reject: what goes back to the agent.'),
  comments: z.array(lineCommentSchema).max(100).optional().describe('With reject.'),
  message: z.string().max(20_000).optional().describe('With approve: the commit message.'),
  hold: z.boolean().optional().describe('With approve: stop before the push.'),
  after: z.array(taskId).max(50).optional().describe('In place of an action, for a task not yet started.'),
  request_id: requestId,
});
export type TaskPatch = z.input<typeof taskPatchSchema>;

export const forkRequestSchema = z.strictObject({
  msg: promptText.optional().describe('What the fork is to do. Without it the agent waits for a message.'),
  request_id: requestId,
});
export type ForkRequest = z.infer<typeof forkRequestSchema>;

export const convertRequestSchema = z.strictObject({
  project: name,
  path: z.string().min(1).max(4096).optional().describe('Makes the project, in this new or empty folder.'),
  tasks: z.array(promptText).max(20).default([]).describe('Each is handed the document.'),
  phase: z.enum(['plan', 'execute']).optional(),
  chain: z.boolean().optional().describe('Each comes after the one before it.'),
  start,
  diff_id: z.string().max(200).optional(),
  request_id: requestId,
});
export type ConvertRequest = z.input<typeof convertRequestSchema>;

export const taskDiffSchema = diffSchema
  .extend({
    message: z.string().describe('The commit message that an approval uses, unless it brings its own.'),
    hold: z.boolean().describe('Whether an approval stops before the push, unless it says otherwise.'),
  })
  .meta({ id: 'TaskDiff' });
export type TaskDiff = z.infer<typeof taskDiffSchema>;

export const taskRemovalSchema = z.object({
  kept: z.string().nullable().describe('In words: the work that was left where it is.'),
});
export type TaskRemoval = z.infer<typeof taskRemovalSchema>;

export const templateNameSchema = z.enum([...agentPhaseSchema.options, 'review']);
export type TemplateName = z.infer<typeof templateNameSchema>;

export const templateSchema = z
  .object({
    name: templateNameSchema.describe('review: what a rejection sends back.'),
    text: z.string(),
    edited: z.boolean(),
    placeholders: z.array(z.string()).describe('Each is written in double braces.'),
  })
  .meta({ id: 'Template' });
export type Template = z.infer<typeof templateSchema>;

export const templateRequestSchema = z.strictObject({
  text: z.string().max(10_000).nullable().describe('Null brings back the built-in one.'),
});
