import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import { type Api, type Model, openStream, sendJson, wordIn } from './model.ts';
import {
  BLANK_LINES_COMMAND,
  COMMAND,
  DATABASE,
  DONE,
  FEATURES,
  GREETING,
  LONG_COMMAND,
  NEW_FILE,
  PLAN,
  SAYINGS,
  SPACES_COMMAND,
} from './scripts.ts';

interface Block {
  type: string;
  text?: string;
  content?: unknown;
  name?: string;
  input?: unknown;
}

interface Body {
  model: string;
  tools?: unknown[];
  messages: { role: string; content: string | Block[] }[];
}

export const say = (text: string): Block => ({ type: 'text', text });
export const call = (name: string, input: unknown): Block => ({ type: 'tool_use', name, input });
const ask = (...questions: object[]) => call('AskUserQuestion', { questions });
const [SINGLE, MULTI] = [
  { ...DATABASE, multiSelect: false },
  { ...FEATURES, multiSelect: true },
];

/** The model's messages in one turn. */
function script(word: string, body: Body, model: Model): Block[] {
  const planFile = /\/[\w./-]+\/plans\/[\w-]+\.md/.exec(JSON.stringify(body.messages))?.[0];
  const scripts: Record<string, Block[]> = {
    bash: [call('Bash', { command: COMMAND, description: 'Create the marker' })],
    long: [call('Bash', { command: LONG_COMMAND, description: 'Run every step' })],
    blanks: [call('Bash', { command: BLANK_LINES_COMMAND, description: 'Run every step' })],
    spaces: [call('Bash', { command: SPACES_COMMAND, description: 'Run every step' })],
    twice: ['first', 'second'].map((name) => call('Bash', { command: `touch ${name}.txt` })),
    edit: [call('Write', { file_path: join(model.folder, NEW_FILE.name), content: NEW_FILE.content })],
    fetch: [call('WebFetch', { url: `${model.url}/guide`, prompt: 'Summarise the guide' })],
    ask: [ask(SINGLE)],
    human: [
      call('mcp__beckon__ask_human', {
        question: DATABASE.question,
        options: DATABASE.options.map(({ label }) => label),
      }),
    ],
    multi: [ask(MULTI)],
    several: [ask(SINGLE, MULTI)],
    plan: [call('Write', { file_path: planFile, content: PLAN }), call('ExitPlanMode', {})],
  };
  return scripts[word] ?? [say(SAYINGS[word] ?? GREETING)];
}

const blocksOf = ({ content }: Body['messages'][number]) =>
  typeof content === 'string' ? [say(content)] : content;
const typedIn = (message: Body['messages'][number]) =>
  blocksOf(message).findLast(({ text }) => text && !text.trimStart().startsWith('<system-reminder>'))?.text;

/** Gives the next message of a turn, from its prompt and what its tools have given so far. */
export type Mind = (prompt: string, results: string[]) => Block | undefined;

/** The Messages API, for Claude Code. */
export const anthropicApi: Api<Body> = (request, response, model) => serve(request, response, model);

export function anthropicApiWith(mind: Mind): Api<Body> {
  return (request, response, model) => serve(request, response, model, mind);
}

function resultsIn(messages: Body['messages']): string[] {
  const results = messages.flatMap(blocksOf).filter(({ type }) => type === 'tool_result');
  return results.map(({ content }) => (typeof content === 'string' ? content : content[0].text));
}

function serve(
  { path, body }: Parameters<Api<Body>>[0],
  response: ServerResponse,
  model: Model,
  mind?: Mind,
) {
  if (path !== '/v1/messages') return sendJson(response, 200, { input_tokens: 1200 });
  // A request without tools is one of the agent's own errands, such as naming the session.
  if (!body.tools?.length) return stream(say('{"title":"Demo task"}'), body, response, model);

  const turns = body.messages.filter(({ role }) => role !== 'system');
  const start = turns.findLastIndex((message) => message.role === 'user' && typedIn(message));
  const text = (turns[start] && typedIn(turns[start])) ?? '';
  const step = turns.slice(start + 1).filter(({ role }) => role === 'assistant').length;
  if (step === 0) model.messages.push(text);
  const results = turns
    .slice(-1)
    .flatMap(blocksOf)
    .filter(({ type }) => type === 'tool_result');
  model.results.push(...results.map(({ content }) => JSON.stringify(content)));

  const word = wordIn(text);
  if (word === 'error') {
    const error = { type: 'invalid_request_error', message: 'The request was not valid.' };
    return sendJson(response, 400, { type: 'error', error });
  }
  if (word === 'hang') openStream(response);
  else if (mind) stream(mind(text, resultsIn(turns.slice(start + 1))) ?? say(DONE), body, response, model);
  else stream(script(word, body, model)[step] ?? say(DONE), body, response, model);
}

function stream(block: Block, { model, tools }: Body, response: ServerResponse, { tally }: Model) {
  const send = openStream(response);
  const emit = (type: string, data = {}) => send({ type, ...data }, type);
  const id = randomUUID().replaceAll('-', '');
  const isCall = block.type === 'tool_use';
  const tokens = tally.report({ id: `msg_${id}`, model, isErrand: !tools?.length });
  const usage = {
    input_tokens: tokens.input,
    cache_read_input_tokens: tokens.cacheRead,
    cache_creation_input_tokens: tokens.cacheWrite,
    cache_creation: { ephemeral_5m_input_tokens: tokens.cacheWrite, ephemeral_1h_input_tokens: 0 },
    output_tokens: 1,
  };
  emit('message_start', {
    message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
  });
  emit('content_block_start', {
    index: 0,
    content_block: isCall ? { ...block, id: `toolu_${id}`, input: {} } : say(''),
  });
  const delta = isCall
    ? { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
    : { type: 'text_delta', text: block.text };
  emit('content_block_delta', { index: 0, delta });
  emit('content_block_stop', { index: 0 });
  emit('message_delta', {
    delta: { stop_reason: isCall ? 'tool_use' : 'end_turn' },
    usage: { output_tokens: tokens.output },
  });
  emit('message_stop');
  response.end();
}
