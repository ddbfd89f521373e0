import { stripVTControlCharacters } from 'node:util';
import { describeCall, mcpServerOf } from '../calls.ts';
import type { History } from '../history.ts';
import { count, errorText, type Fields, fields, inTag, list, string, textOf } from '../json.ts';
import type { Reader } from '../line-transcript.ts';

/** Claude Code writes a line for each block of a message, and some twenty kinds of line for itself. */
export const readClaude: Reader = (history) => {
  const reader = new ClaudeReader(history);
  return (record) => reader.take(record);
};

/** How far back a rewind is recognised, in prompts. */
const MAX_PROMPTS = 1000;

class ClaudeReader {
  readonly #history: History;
  /** What each prompt followed. A second prompt in the same place means that the user went back. */
  readonly #promptParents = new Set<string>();
  #shellCall = '';

  constructor(history: History) {
    this.#history = history;
  }

  take(record: Fields): void {
    if (record.isSidechain === true || record.isMeta === true) return;
    if (record.type === 'assistant') this.#assistant(record, fields(record.message));
    else if (record.type === 'user') this.#user(record, fields(record.message).content);
    else if (record.type === 'attachment') this.#attachment(fields(record.attachment));
    else if (record.subtype === 'compact_boundary') this.#history.say('notice', 'Conversation compacted');
    else if (record.subtype === 'local_command') this.#typed(string(record.content));
  }

  #assistant(record: Fields, message: Fields): void {
    const history = this.#history;
    if (record.isApiErrorMessage === true) history.say('error', errorText(textOf(message.content)));
    if (record.isApiErrorMessage === true || message.model === '<synthetic>') return;

    const usage = fields(message.usage);
    const input = count(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens);
    history.spend(string(message.id), { input, output: count(usage.output_tokens) });
    history.note({ model: string(message.model) });
    for (const block of list(message.content).map(fields)) {
      if (block.type === 'text') history.say('assistant', string(block.text));
      if (block.type === 'thinking') history.say('thinking', string(block.thinking));
      if (block.type !== 'tool_use') continue;
      history.call(describeCall(string(block.name), fields(block.input)), string(block.id));
      history.noteMcpServer(mcpServerOf(string(block.name)));
    }
  }

  #user(record: Fields, content: unknown): void {
    if (record.isCompactSummary === true) return;
    const blocks = list(content).map(fields);
    const results = blocks.filter(({ type }) => type === 'tool_result');
    for (const result of results) {
      const output = textOf(result.content).replace(/<\/?tool_use_error>/g, '');
      const diff = patchOf(fields(record.toolUseResult));
      const failed = result.is_error === true;
      this.#history.finish(string(result.tool_use_id), { output: withoutReminders(output), failed, diff });
    }
    if (results.length === 0) this.#noteRewind(string(record.parentUuid));
    // Some releases write a quick first answer before its prompt.
    if (this.#promptParents.size <= 1) this.#history.backdate();
    this.#typed(textOf(content));
  }

  #noteRewind(parent: string): void {
    if (this.#promptParents.has(parent)) this.#history.say('notice', 'Went back to an earlier message');
    if (this.#promptParents.size >= MAX_PROMPTS) this.#promptParents.clear();
    if (parent) this.#promptParents.add(parent);
  }

  /** Commands and their output are recorded as the user's words too, inside tags. */
  #typed(raw: string): void {
    const history = this.#history;
    const text = withoutReminders(raw);
    const tag = /^<([a-z-]+)>/.exec(text)?.[1] ?? '';
    if (tag === 'bash-input') {
      this.#shellCall = history.call(describeCall('Shell', { command: inTag(text, tag) }));
    } else if (tag === 'bash-stdout') {
      const output = [inTag(text, tag), inTag(text, 'bash-stderr')].filter(Boolean).join('\n');
      history.finish(this.#shellCall, { output, failed: false });
    } else if (tag.startsWith('command-')) {
      history.say('user', `${inTag(text, 'command-name')} ${inTag(text, 'command-args')}`);
    } else if (tag.startsWith('local-command-')) {
      history.say('notice', stripVTControlCharacters(inTag(text, tag)).replace('(no content)', ''));
    } else if (tag === 'task-notification') {
      history.say('notice', inTag(text, 'summary'));
    } else if (text.startsWith('[Request interrupted by user')) {
      history.say('notice', 'Interrupted');
    } else {
      history.say('user', text.replace(/<\/?pasted_content[^>\n]{0,100}>\n?/g, ''));
    }
  }

  #attachment(attachment: Fields): void {
    // A message sent during a turn.
    if (attachment.type === 'queued_command') this.#typed(textOf(attachment.prompt));
    if (attachment.type !== 'deferred_tools_delta') return;
    for (const name of list(attachment.addedNames)) this.#history.noteMcpServer(mcpServerOf(string(name)));
  }
}

function withoutReminders(text: string): string {
  const [first = '', ...rest] = text.split(/^<system-reminder>/m);
  const after = rest.map((part) => part.split('</system-reminder>').at(-1));
  return [first, ...after].join('').replace(/^\n+/, '').trimEnd();
}

function patchOf({ structuredPatch }: Fields): string {
  const hunks = list(structuredPatch).map(fields);
  const lines = hunks.flatMap((hunk) => [
    `@@ -${count(hunk.oldStart)},${count(hunk.oldLines)} +${count(hunk.newStart)},${count(hunk.newLines)} @@`,
    ...list(hunk.lines).map(string),
  ]);
  return lines.join('\n');
}
