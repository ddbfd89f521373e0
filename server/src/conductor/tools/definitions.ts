import { agentPhaseSchema, promptText } from '@beckon/shared/protocol/tasks';
import * as z from 'zod';

export const TOKEN_VARIABLE = 'BECKON_CONDUCTOR_TOKEN';

const id = z.string().min(1).max(200);
const pane = id.describe("A pane's id, or a task's for the pane of its agent.");
const task = id.describe("A task's id, such as t-007.");
const project = z.string().min(1).max(100);
const words = z.string().trim().min(1).max(20_000);
const why = z.string().trim().min(1).max(500).describe('Your reason, in one sentence, for the log.');
const option = z.union([z.number().int(), z.string()]);

const step = z.strictObject({
  project,
  msg: promptText.describe('All that its agent is told, so it must stand alone.'),
  phase: agentPhaseSchema.optional().describe('Where it begins. By default execute.'),
  after: z
    .array(z.union([z.number().int().min(1), id]))
    .max(20)
    .optional()
    .describe('What it waits for: the number of an earlier step, from 1, or the id of a task.'),
});

/** Each tool of the conductor. The MCP bridge offers them, and the relay checks and runs them. */
export const TOOLS = {
  list_panes: {
    description: 'List the terminal panes, with the state and project of each.',
    input: z.strictObject({}),
  },
  read_pane: {
    description: "Read a pane's open question, whole and with its prompt_id, and its last lines.",
    input: z.strictObject({ pane, lines: z.number().int().min(0).max(500).default(60) }),
  },
  list_tasks: {
    description: 'List the unfinished tasks, and the latest that are done.',
    input: z.strictObject({}),
  },
  read_task: {
    description:
      "Read a task: its message, its agent's last words, its tests, and its diff with the diff_id.",
    input: z.strictObject({
      task,
      file: z.string().max(4096).optional().describe('Only this file of the diff.'),
    }),
  },
  read_policy: {
    description: "Read the user's policy, the projects with their keywords, and what you may do in each.",
    input: z.strictObject({}),
  },
  read_notes: { description: 'Read your notes.', input: z.strictObject({}) },
  write_notes: {
    description: 'Replace your notes. They outlast your conversation, and the user can read them.',
    input: z.strictObject({ text: z.string() }),
  },
  answer: {
    description:
      'Answer the question that read_pane has shown you. It needs "answer" in the project of the pane.',
    input: z.strictObject({
      pane,
      prompt_id: id,
      value: z
        .union([z.string().max(20_000), z.number().int(), z.boolean(), z.array(option).max(200)])
        .describe(
          "choice: an option's number or exact label, or a list where it takes several. confirm: true or false.",
        ),
      text: words.optional().describe('For an option that takes text.'),
      why,
    }),
  },
  message: {
    description: 'Send an agent a message. It needs "message" in the project of the pane.',
    input: z.strictObject({ pane, turn_id: id.describe('From read_pane.'), text: words, why }),
  },
  route_message: {
    description:
      'Start a task with one of the user\'s messages, word for word. It needs "start" in the project.',
    input: z.strictObject({ message: z.number().int().describe('The N of [message N].'), project, why }),
  },
  start_tasks: {
    description:
      'Start a task, or split work into tasks that wait for one another. It needs "start" in each project.',
    input: z.strictObject({ steps: z.array(step).min(1).max(10), why }),
  },
  fork_task: {
    description:
      'Start a sibling of a task, with its conversation and files. It needs "start" in its project.',
    input: z.strictObject({ task, msg: promptText.describe('What the fork is to do.'), why }),
  },
  approve_task: {
    description:
      'Approve the diff that read_task has shown you. It needs "approve" in its project, and passed tests.',
    input: z.strictObject({ task, diff_id: id, why }),
  },
  escalate: {
    description: "Buzz the user's phone. They see nothing else, so make the text stand alone.",
    input: z.strictObject({ text: words, pane: pane.optional(), task: task.optional() }),
  },
} as const;

export type ToolName = keyof typeof TOOLS;
export type Input<Name extends ToolName> = z.output<(typeof TOOLS)[Name]['input']>;
