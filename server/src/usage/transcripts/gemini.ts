import { join, resolve } from 'node:path';
import { namesIn, readStart } from '../../conversation/files.ts';
import { count, type Fields, fields, list, parseFields, string } from '../../conversation/json.ts';
import { MAX_LINE_BYTES } from '../../conversation/line-transcript.ts';
import { type Call, splitPrompt } from '../call.ts';
import { findLogs, type LineFormat, lineLog } from './files.ts';
import type { CallLog, Slice, UsageSource } from './source.ts';

const MAX_PROJECTS = 2000;
const MAX_PATH_BYTES = 4096;

/** `tmp/PROJECT/chats`, with a folder for each session's subagents. `.project_root` says where PROJECT is. */
export const gemini: UsageSource = {
  rootOf: ({ env, home, cwd }) => resolve(cwd, env.GEMINI_CLI_HOME || home, '.gemini/tmp'),

  async logsIn(root, isWanted) {
    const logs: CallLog[] = [];
    for (const project of (await namesIn(root)).slice(0, MAX_PROJECTS)) {
      for (const found of await findLogs(join(root, project, 'chats'), /\.jsonl?$/, isWanted))
        logs.push(
          found.key.endsWith('l')
            ? lineLog(found, format)
            : { ...found, read: () => readDocument(found.key) },
        );
    }
    return logs;
  },
};

interface State {
  readonly folder: string;
  session?: string;
}

/** A message is written again whenever it changes, and a checkpoint repeats them all. */
const format: LineFormat<State> = {
  async begin(path) {
    const [, project = '', parent] = /^(.*)\/chats\/(?:([^/]+)\/)?[^/]+$/.exec(path) ?? [];
    return {
      folder: (await readStart(join(project, '.project_root'), MAX_PATH_BYTES)).trim(),
      session: parent,
    };
  },

  take(record, state) {
    state.session ||= string(record.sessionId);
    const messages = [record, ...list(record.messages), ...list(fields(record.$set).messages)];
    return messages
      .map(fields)
      .flatMap((message) => (message.type === 'gemini' ? callOf(message, state) : []));
  },
};

/** Older releases write one document anew at each change. */
async function* readDocument(path: string): AsyncIterable<Slice> {
  const document = parseFields(await readStart(path, MAX_LINE_BYTES));
  yield { calls: format.take(document, await format.begin(path)), cursor: null };
}

function callOf(message: Fields, { session, folder }: State): Call {
  const tokens = fields(message.tokens);
  return {
    id: string(message.id),
    witness: 'transcript',
    at: Date.parse(string(message.timestamp)),
    provider: 'google',
    model: string(message.model),
    session,
    folder,
    ...splitPrompt(count(tokens.input, tokens.tool), count(tokens.cached)),
    output: count(tokens.output, tokens.thoughts),
  };
}
