import { join, resolve } from 'node:path';
import { count, fields, string } from '../../conversation/json.ts';
import { isWithin } from '../owners.ts';
import { findLogs, type LineFormat, lineLog } from './files.ts';
import type { UsageSource } from './source.ts';

/** A subagent has a file of its own in its session's folder, and names that session in its lines. */
export const claude: UsageSource = {
  rootOf: ({ env, home, cwd }) => resolve(cwd, env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects'),

  async logsIn(root, isWanted) {
    return (await findLogs(root, /\.jsonl$/, isWanted)).map((found) => lineLog(found, format));
  },
};

/** Each block of a message is a line with the message's id and its usage so far. A fork copies the lines. */
const format: LineFormat<{ folder: string }> = {
  marker: '"usage"',
  begin: () => ({ folder: '' }),

  take(record, state) {
    const message = fields(record.message);
    if (record.type !== 'assistant' || message.model === '<synthetic>') return [];
    // The folder follows the agent's shell, which may step into a part of the project.
    if (!isWithin(string(record.cwd), state.folder)) state.folder = string(record.cwd);
    const usage = fields(message.usage);
    return [
      {
        id: string(message.id),
        witness: 'transcript',
        at: Date.parse(string(record.timestamp)),
        provider: 'anthropic',
        model: string(message.model),
        session: string(record.sessionId),
        folder: state.folder,
        input: count(usage.input_tokens),
        cacheRead: count(usage.cache_read_input_tokens),
        cacheWrite: count(usage.cache_creation_input_tokens),
        cacheWriteHour: count(fields(usage.cache_creation).ephemeral_1h_input_tokens),
        output: count(usage.output_tokens),
        isPartial: !message.stop_reason,
      },
    ];
  },
};
