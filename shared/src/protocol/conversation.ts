import * as z from 'zod';

export const toolCallSchema = z.object({
  name: z.string().describe("The agent's own name for the tool."),
  summary: z.string().describe('One line: the command, file, address or question.'),
  format: z.enum(['command', 'diff', 'markdown', 'text']).describe("What the entry's `text` is."),
  state: z.enum(['pending', 'done', 'failed']).describe('pending: no result yet. failed: refusals too.'),
  notes: z.array(z.string()).optional().describe('What the call says beside its input: a reason, a path.'),
  output: z.string().optional(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export const conversationEntrySchema = z
  .object({
    id: z.string().describe('Stable within one conversation. An entry that comes again replaces itself.'),
    position: z.number().describe('Entries are in the order of `position`, then of `id`.'),
    at: z.string().optional(),
    kind: z.enum(['user', 'assistant', 'thinking', 'tool', 'notice', 'error']),
    text: z.string().describe("Markdown for `assistant` and `thinking`; for `tool`, the call's input."),
    tool: toolCallSchema.optional(),
    clipped: z.boolean().optional().describe('`text` was cut at its limit.'),
  })
  .meta({ id: 'ConversationEntry' });
export type ConversationEntry = z.infer<typeof conversationEntrySchema>;

export const conversationFactsSchema = z.object({
  session_id: z.string().optional(),
  model: z.string().optional(),
  context_tokens: z.number().optional().describe('The size of the latest request and its answer.'),
  context_window: z.number().optional(),
  input_tokens: z.number().optional().describe('In all requests, cached ones included.'),
  output_tokens: z.number().optional(),
  cost_usd: z.number().optional().describe("By the agent's own reckoning."),
  mcp_servers: z.array(z.string()).optional().describe('Those that the transcript names.'),
});
export type ConversationFacts = z.infer<typeof conversationFactsSchema>;

export const conversationSchema = z
  .object({
    state: z
      .enum(['found', 'none', 'unsure'])
      .describe("none: no transcript is known to be this pane's. unsure: several could be."),
    conversation_id: z.string().nullable().describe('Ids and cursors mean something only within one.'),
    entries: z.array(conversationEntrySchema),
    earlier: z.number().nullable().describe('Pass it as `before` for the page above. Null at the top.'),
    cursor: z.number().describe('Pass it as `after` for what has been added or changed since.'),
    more: z.boolean().describe('With `after`: further changes wait.'),
    truncated: z.boolean().describe("The transcript's start is beyond what the relay reads."),
    facts: conversationFactsSchema,
  })
  .meta({ id: 'Conversation' });
export type Conversation = z.infer<typeof conversationSchema>;

export interface ConversationQuery {
  before?: number;
  after?: number;
  /** The conversation that the cursor is from. If the pane has another by now, its last page comes. */
  conversation_id?: string;
  q?: string;
  limit?: number;
}
