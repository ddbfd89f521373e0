import { describeCall, hunksOf } from '../calls.ts';
import type { History, Result } from '../history.ts';
import { count, errorText, type Fields, fields, list, string, textOf } from '../json.ts';
import type { Reader } from '../line-transcript.ts';

const FOR_THE_MODEL = /^<(?:session_context|hook_context|state_snapshot)>/;
const OWN_COMMAND =
  /^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```/s;

/** Gemini CLI writes a message again whenever it changes. Its `$patch` lines only trim what the model gets. */
export const readGemini: Reader = (history) => {
  let newestId = '';
  return (record) => {
    const rewound = string(record.$rewindTo);
    // A message that failed is taken back too, which the error says already.
    if (history.get(rewound)?.kind === 'user' && rewound !== newestId) {
      history.say('notice', 'Went back to an earlier message');
    }
    const checkpoint = list(fields(record.$set).messages).map(fields);
    for (const message of checkpoint) if (!history.get(string(message.id))) takeMessage(history, message);
    if (typeof record.id !== 'string') return;
    takeMessage(history, record);
    if (history.get(record.id)?.kind === 'user' || record.type === 'gemini') newestId = record.id;
  };
};

export function takeMessage(history: History, message: Fields): void {
  const id = string(message.id);
  const parts = message.displayContent ?? message.content;
  const text = textOf(Array.isArray(parts) ? parts.filter((part) => !fields(part).thought) : parts);
  if (message.type === 'user') takeUsers(history, id, text);
  else if (message.type === 'error') history.say('error', errorText(text), id);
  else if (message.type === 'info' || message.type === 'warning') history.say('notice', text, id);
  if (message.type !== 'gemini') return;

  const thoughts = list(message.thoughts).map(fields);
  const thinking = thoughts.map(
    ({ subject, description }) => `**${string(subject)}** ${string(description)}`,
  );
  history.say('thinking', thinking.join('\n\n'), `${id}/thoughts`);
  history.say('assistant', text, id);
  for (const call of list(message.toolCalls).map(fields)) takeCall(history, call);

  const tokens = fields(message.tokens);
  history.spend(id, { input: count(tokens.input), output: count(tokens.output, tokens.thoughts) });
  history.note({ model: string(message.model) });
}

function takeUsers(history: History, id: string, text: string): void {
  const [, command, output = ''] = OWN_COMMAND.exec(text) ?? [];
  if (command) history.call(describeCall('Shell', { command }), id, { output, failed: false });
  else if (!FOR_THE_MODEL.test(text)) history.say('user', text, id);
}

function takeCall(history: History, call: Fields): void {
  history.noteMcpServer(/ \((.+) MCP Server\)$/.exec(string(call.displayName))?.[1]);
  const isOver = ['success', 'error', 'cancelled'].includes(string(call.status));
  const result = isOver ? resultOf(call) : undefined;
  history.call(describeCall(string(call.name), fields(call.args)), string(call.id), result);
}

function resultOf(call: Fields): Result {
  const response = fields(fields(fields(list(call.result)[0]).functionResponse).response);
  const told = string(response.output ?? response.error).replace(/<\/?untrusted_context>\n?/g, '');
  const output = told.replace(/^Output: (?:\(empty\)\n?)?|^Process Group PGID: \d+$/gm, '');
  const failed = call.status !== 'success' || /^Exit Code: [1-9]/m.test(output);
  return { output, failed, diff: hunksOf(string(fields(call.resultDisplay).fileDiff)) };
}
