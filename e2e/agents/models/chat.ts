import { randomUUID } from 'node:crypto';
import { type Api, openStream, sendJson, wordIn } from './model.ts';
import {
  BLANK_LINES_COMMAND,
  COMMAND,
  DATABASE,
  DONE,
  FEATURES,
  GREETING,
  LONG_COMMAND,
  NEW_FILE,
  SAYINGS,
  SPACES_COMMAND,
} from './scripts.ts';

interface Body {
  model: string;
  tools?: unknown[];
  messages: { role: string; content: string | { text?: string }[] }[];
}

const call = (name: string, args: unknown) => ({ name, arguments: JSON.stringify(args) });
const MULTI = { ...FEATURES, multiple: true };

const SCRIPTS: Record<string, object> = {
  bash: call('bash', { command: COMMAND, description: 'Create the marker' }),
  long: call('bash', { command: LONG_COMMAND, description: 'Run every step' }),
  blanks: call('bash', { command: BLANK_LINES_COMMAND, description: 'Run every step' }),
  spaces: call('bash', { command: SPACES_COMMAND, description: 'Run every step' }),
  edit: call('write', { filePath: NEW_FILE.name, content: NEW_FILE.content }),
  fetch: call('webfetch', { url: 'http://127.0.0.1:9/guide', format: 'text' }),
  task: call('task', {
    description: 'Delegate',
    prompt: 'Create the marker do:bash',
    subagent_type: 'general',
  }),
  ask: call('question', { questions: [DATABASE] }),
  multi: call('question', { questions: [MULTI] }),
  several: call('question', { questions: [DATABASE, MULTI] }),
};

/** A Chat Completions API, for OpenCode. */
export const chatApi: Api<Body> = ({ body }, response, model) => {
  const { role, content = '' } = body.messages.at(-1) ?? {};
  const text = typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('');
  // A request without tools names the session.
  const isErrand = !body.tools?.length;
  if (!isErrand) (role === 'tool' ? model.results : model.messages).push(text);
  const word = isErrand || role === 'tool' ? '' : wordIn(text);
  if (word === 'error') return sendJson(response, 400, { error: { message: 'The request was not valid.' } });

  const send = openStream(response);
  if (word === 'hang') return;
  const id = randomUUID();
  const chunk = (delta: object, finish_reason: string | null = null, usage?: object) =>
    send({ id, object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }], usage });
  const tool = SCRIPTS[word];
  const saying = isErrand ? 'Demo task' : role === 'tool' ? DONE : (SAYINGS[word] ?? GREETING);
  const calls = [{ index: 0, id: `call_${id}`, type: 'function', function: tool }];
  chunk({ role: 'assistant', ...(tool ? { tool_calls: calls } : { content: saying }) });
  const tokens = model.tally.report({ id, model: body.model, isErrand }, { writesCache: false });
  const prompt_tokens = tokens.input + tokens.cacheRead;
  chunk({}, tool ? 'tool_calls' : 'stop', {
    prompt_tokens,
    prompt_tokens_details: { cached_tokens: tokens.cacheRead },
    completion_tokens: tokens.output,
    total_tokens: prompt_tokens + tokens.output,
  });
  response.end('data: [DONE]\n\n');
};
