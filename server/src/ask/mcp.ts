import { ask, BeckonError, type Question } from '@beckon/shared/sdk/index';
import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type Implementation,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { warn } from '../cli/output.ts';
import { VERSION } from '../config/version.ts';
import { onStopSignal } from './stop-signal.ts';

/** Clients give up on a call that shows no progress, some after 60 s. */
const PROGRESS_EVERY_MS = 10_000;

const DESCRIPTION = `Ask the user a question and wait for the answer. It reaches their phone, so it works when nobody is \
watching this session. Use it for a decision or a fact that only they can give. They see nothing of this conversation, \
so make the question stand alone. The answer may take hours. Until it has come, do nothing that depends on it.`;

const inputSchema = z.object({
  question: z.string().trim().min(1),
  type: z
    .enum(['text', 'choice', 'confirm'])
    .optional()
    .describe(
      'confirm is answered with yes or no. By default choice if there are options, and otherwise text.',
    ),
  options: z.array(z.string().trim().min(1)).max(100).optional().describe('The user picks one of these.'),
  context: z.string().optional().describe('What they need to see to decide: the command, diff or plan.'),
  timeout_seconds: z.number().positive().optional().describe('By default there is no limit.'),
});
type Input = z.infer<typeof inputSchema>;

/** Serves until standard input ends. That, like a cancellation, withdraws the open questions. */
export function serveMcp(): void {
  const connection = serveStdio(createServer, { onerror: ({ message }) => warn(message) });
  onStopSignal(() => void connection.close());
}

function createServer(): McpServer {
  const server = new McpServer({ name: 'beckon', version: VERSION });
  const tool = {
    title: 'Ask the user',
    description: DESCRIPTION,
    inputSchema,
    annotations: { readOnlyHint: true },
  };
  server.registerTool('ask_human', tool, (input, { mcpReq }) =>
    askHuman(input, mcpReq, clientName(server, mcpReq)),
  );
  return server;
}

/** A client names itself in each request or, under the older protocol, once at the start. */
function clientName({ server }: McpServer, { envelope }: ServerContext['mcpReq']): string | undefined {
  const named = envelope as { [CLIENT_INFO_META_KEY]?: Implementation } | undefined;
  return (named?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name;
}

/** Each call has a session of its own, so that calls made together show together. */
async function askHuman(
  input: Input,
  request: ServerContext['mcpReq'],
  agent?: string,
): Promise<CallToolResult> {
  const stopProgress = showProgress(request);
  try {
    const answer = await ask(
      { ...questionOf(input), signal: request.signal },
      { source: 'beckon mcp', agent },
    );
    return { content: [{ type: 'text', text: wordsOf(answer) }] };
  } catch (error) {
    if (!(error instanceof BeckonError)) throw error;
    const text = `${error.message} The user has not answered: do not take this for a yes.`;
    return { content: [{ type: 'text', text }], isError: true };
  } finally {
    stopProgress();
  }
}

function questionOf({ question: prompt, options = [], context, timeout_seconds, ...input }: Input): Question {
  const { type = options.length > 0 ? 'choice' : 'text' } = input;
  if ((type === 'choice') !== options.length > 0)
    throw new Error('options: a choice needs some, and no other type takes any.');
  const common = { prompt, context, timeoutMs: timeout_seconds && timeout_seconds * 1000 };
  return type === 'choice' ? { ...common, type, options } : { ...common, type };
}

/** Some model APIs refuse an empty block of text. */
function wordsOf(answer: string | boolean): string {
  if (typeof answer === 'boolean') return answer ? 'yes' : 'no';
  return answer.trim() === '' ? '(The user sent an empty answer.)' : answer;
}

function showProgress({ _meta, notify }: ServerContext['mcpReq']): () => void {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return () => {};
  let progress = 0;
  const send = (): void => {
    const params = { progressToken, progress: progress++, message: 'Waiting for an answer in Beckon' };
    notify({ method: 'notifications/progress', params }).catch(({ message }: Error) => warn(message));
  };
  send();
  const timer = setInterval(send, PROGRESS_EVERY_MS);
  return () => clearInterval(timer);
}
