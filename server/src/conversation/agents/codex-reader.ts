import { describeCall, mcpServerOf } from '../calls.ts';
import type { History, Result } from '../history.ts';
import { count, errorText, type Fields, fields, inTag, list, parseFields, string, textOf } from '../json.ts';
import type { Reader } from '../line-transcript.ts';
import { PICTURE } from '../picture-marks.ts';
import { describeScript } from './codex-script.ts';

/**
 * Codex records what it sends to the model (`response_item`) and what it shows (`event_msg`). The user's words
 * come from the second, which is free of instructions, and the rest from the first, which has a call at once.
 */
export const readCodex: Reader = (history) => (record) => {
  const payload = fields(record.payload);
  if (record.type === 'response_item') takeItem(history, payload);
  else if (record.type === 'event_msg') takeEvent(history, payload);
  else if (record.type === 'turn_context') history.note({ model: string(payload.model) });
  else if (record.type === 'compacted') history.say('notice', 'Conversation compacted');
};

function takeItem(history: History, item: Fields): void {
  const name = string(item.name);
  const id = string(item.call_id);
  switch (item.type) {
    case 'message':
      takeMessage(history, item.role, textOf(item.content));
      break;
    case 'reasoning':
      history.say('thinking', textOf(item.summary));
      break;
    case 'function_call':
      history.call(describeCall(name, parseFields(item.arguments)), id);
      history.noteMcpServer(mcpServerOf(string(item.namespace) || name));
      break;
    case 'custom_tool_call': {
      const input = string(item.input);
      const call = name === 'exec' ? describeScript(input) : describeCall(name, { input });
      history.call(call, id);
      history.noteMcpServer(mcpServerOf(call.name));
      break;
    }
    case 'web_search_call':
      history.call(describeCall('web_search', fields(item.action)), id, { output: '', failed: false });
      break;
    case 'function_call_output':
    case 'custom_tool_call_output':
      history.finish(id, resultOf(textOf(item.output)));
  }
}

function takeMessage(history: History, role: unknown, text: string): void {
  if (role === 'assistant') history.say('assistant', text.replace(/<\/?proposed_plan>/g, ''));
  if (role !== 'user' || !text.startsWith('<user_shell_command>')) return;
  const id = history.call(describeCall('Shell', { command: inTag(text, 'command').trim() }));
  history.finish(id, resultOf(inTag(text, 'result').trim()));
}

function takeEvent(history: History, event: Fields): void {
  const item = fields(event.item);
  switch (event.type) {
    case 'user_message': {
      const pictures = [...list(event.images), ...list(event.local_images)].map(() => PICTURE);
      history.say('user', [...pictures, string(event.message)].join('\n'));
      break;
    }
    case 'item_completed':
      if (item.type === 'UserMessage') history.say('user', textOf(item.content));
      if (item.type === 'McpToolCall') history.noteMcpServer(string(item.server));
      break;
    case 'error':
    case 'task_complete':
      history.say('error', errorText(string(fields(event.error).message ?? event.message)));
      break;
    case 'turn_aborted':
      history.say('notice', 'Interrupted');
      break;
    case 'thread_rolled_back':
      history.say('notice', 'Went back to an earlier message');
      break;
    case 'token_count': {
      const info = fields(event.info);
      const total = fields(info.total_token_usage);
      history.note({
        context_tokens: count(fields(info.last_token_usage).total_tokens),
        context_window: count(info.model_context_window),
        input_tokens: count(total.input_tokens),
        output_tokens: count(total.output_tokens),
      });
    }
  }
}

/** A result has a few lines for the model before "Output:", or is JSON, or both. */
function resultOf(text: string): Result {
  const heading = /^(?:Script|Chunk ID|Exit code|Wall time)(?:.*\n){1,6}?Output:\n*/.exec(text)?.[0] ?? '';
  const body = text.slice(heading.length);
  const json = parseFields(body);
  const exitCode = json.exit_code ?? fields(json.metadata).exit_code ?? /code:? (-?\d+)/.exec(heading)?.[1];
  const isRefused = /^(?:Script failed|aborted|[\w ]{0,30}(?:rejected|failed)\b)/.test(text);
  const output = typeof json.output === 'string' ? json.output : body;
  return { output: output === '{}' ? '' : output, failed: isRefused || Number(exitCode ?? 0) !== 0 };
}
