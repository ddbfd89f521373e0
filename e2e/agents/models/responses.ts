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
  PLAN,
  SAYINGS,
  SPACES_COMMAND,
} from './scripts.ts';
import type { Tokens } from './tally.ts';

interface Body {
  model: string;
  text?: { format?: { schema?: { properties?: { title?: unknown } } } };
  tools?: unknown[];
  input: { type?: string; role?: string; output?: unknown; content?: { text?: string }[] }[];
}

const say = (text: string) => ({
  type: 'message',
  role: 'assistant',
  content: [{ type: 'output_text', text }],
});
const call = (name: string, args: unknown) => ({
  type: 'function_call',
  name,
  arguments: JSON.stringify(args),
});
const custom = (name: string, input: string) => ({ type: 'custom_tool_call', name, input });
const ask = (...questions: { header: string }[]) =>
  call('request_user_input', {
    questions: questions.map((one) => ({ ...one, id: one.header.toLowerCase() })),
  });

function script(word: string, { tools, input }: Body): object {
  // Newer releases reach their tools through a piece of JavaScript.
  const isScripted = JSON.stringify([tools, input]).includes('"name":"exec"');
  const use = (name: string, args: unknown) => {
    if (isScripted) return custom('exec', `text(await tools.${name}(${JSON.stringify(args)}));`);
    return typeof args === 'string' ? custom(name, args) : call(name, args);
  };
  const shell = (cmd: string) =>
    use('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'May I run this?' });
  const scripts: Record<string, object> = {
    bash: shell(COMMAND),
    long: shell(LONG_COMMAND),
    blanks: shell(BLANK_LINES_COMMAND),
    spaces: shell(SPACES_COMMAND),
    edit: use(
      'apply_patch',
      `*** Begin Patch\n*** Add File: ${NEW_FILE.name}\n+${NEW_FILE.content}*** End Patch\n`,
    ),
    ask: ask(DATABASE),
    several: ask(DATABASE, FEATURES),
    async: call('request_user_input_async', {
      questions: [{ title: DATABASE.question, options: ['SQLite', 'MySQL'] }],
    }),
    plan: say(`<proposed_plan>\n${PLAN}</proposed_plan>`),
  };
  return scripts[word] ?? say(SAYINGS[word] ?? GREETING);
}

/** Here the input includes what was cached, and the output what was reasoned. */
function usageOf({ input, cacheRead, cacheWrite, output }: Tokens): object {
  const input_tokens = input + cacheRead + cacheWrite;
  return {
    input_tokens,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 16 },
    total_tokens: input_tokens + output,
  };
}

/** The Responses API, for Codex. */
export const responsesApi: Api<Body> = ({ body }, response, model) => {
  const reply = (item: object, isErrand = false): void => {
    const send = openStream(response);
    const emit = (type: string, fields: object) => send({ type, ...fields }, type);
    const id = `resp_${randomUUID().replaceAll('-', '')}`;
    const usage = usageOf(model.tally.report({ id, model: body.model, isErrand }));
    emit('response.created', { response: { id, model: body.model, usage: null } });
    emit('response.output_item.done', { item: { id: `item_${id}`, call_id: `call_${id}`, ...item } });
    emit('response.completed', { response: { id, model: body.model, usage } });
    response.end();
  };
  if (body.text?.format?.schema?.properties?.title) return reply(say('{"title":"Demo task"}'), true);

  const last = body.input.findLast(({ role, type }) => role === 'user' || type?.endsWith('_output'));
  if (last?.role !== 'user') {
    model.results.push(JSON.stringify(last?.output));
    // A question that does not block stays open only as long as its turn.
    if (wordIn(model.messages.at(-1) ?? '') !== 'async') return reply(say(DONE));
    const send = openStream(response);
    setTimeout(
      () => send({ type: 'response.completed', response: { id: 'late' } }, 'response.completed'),
      8000,
    );
    return;
  }
  const text = last.content?.map((part) => part.text ?? '').join('') ?? '';
  model.messages.push(text);
  const word = wordIn(text);
  if (word === 'error') return sendJson(response, 400, { error: { message: 'The request was not valid.' } });
  if (word === 'limit') {
    const resets_at = Math.round(Date.now() / 1000) + 7200;
    return sendJson(response, 429, { error: { type: 'usage_limit_reached', plan_type: 'plus', resets_at } });
  }
  if (word === 'hang') openStream(response);
  else reply(script(word, body));
};
