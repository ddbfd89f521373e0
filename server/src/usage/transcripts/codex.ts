import { join, resolve } from 'node:path';
import { count, type Fields, fields, string } from '../../conversation/json.ts';
import { type Call, splitPrompt } from '../call.ts';
import { findLogs, type LineFormat, lineLog } from './files.ts';
import type { UsageSource } from './source.ts';

const ROLLOUT = /^rollout-.*\.jsonl$/;
/** It starts with its time, so such ids sort by age. */
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;

export const codex: UsageSource = {
  rootOf: ({ env, home, cwd }) => resolve(cwd, env.CODEX_HOME || join(home, '.codex')),

  async logsIn(root, isWanted) {
    const folders = ['sessions', 'archived_sessions'].map((name) =>
      findLogs(join(root, name), ROLLOUT, isWanted),
    );
    return (await Promise.all(folders)).flat().map((found) => lineLog(found, format));
  },
};

interface State {
  /** The file's own. */
  thread?: string;
  /** The same, or for a subagent the session that it works for. */
  session?: string;
  /** The thread whose lines these are, which in a fork is at first its parent. */
  origin?: string;
  turn?: string;
  model?: string;
  folder?: string;
  /** Of the last `token_count`. */
  total?: number;
  /** When the model last wrote something that no count has covered yet. */
  answeredAt?: number;
  /** The next `token_count` only repeats a `token_usage_record`. */
  isRecorded?: boolean;
}

/**
 * Newer releases write a `token_usage_record` for each call, with the provider's id. Older ones have only
 * `token_count`, which holds a running total, is repeated, and is copied into a fork under a new time.
 */
const format: LineFormat<State> = {
  begin: () => ({}),

  take(record, state) {
    const payload = fields(record.payload);
    const at = Date.parse(string(record.timestamp));
    if (record.type === 'session_meta') noteSession(payload, state);
    if (record.type === 'turn_context' || payload.type === 'task_started') noteTurn(payload, state);
    if (record.type === 'response_item' && isFromModel(payload)) state.answeredAt = at;
    if (record.type === 'token_usage_record') return takeRecord(payload, at, state);
    return payload.type === 'token_count' ? takeCount(fields(payload.info), at, state) : [];
  },
};

function noteSession(meta: Fields, state: State): void {
  const parent = fields(fields(fields(meta.source).subagent).thread_spawn).parent_thread_id;
  state.origin = string(meta.id);
  state.thread ??= state.origin;
  state.session ??= string(meta.session_id ?? parent ?? meta.id);
  state.folder ??= string(meta.cwd);
}

function noteTurn(turn: Fields, state: State): void {
  state.turn = string(turn.turn_id);
  state.model = string(turn.model) || state.model;
  state.folder = string(turn.cwd) || state.folder;
}

function isFromModel({ type, role }: Fields): boolean {
  return role === 'assistant' || type === 'reasoning' || string(type).endsWith('_call');
}

function takeRecord(record: Fields, at: number, state: State): Call[] {
  const id = string(record.response_id);
  if (!id) return [];
  state.isRecorded = true;
  const model = string(record.model) || string(state.model);
  return isCopy(state)
    ? []
    : [{ ...callOf(fields(record.usage), state), id, witness: 'transcript', at, model }];
}

function takeCount(info: Fields, at: number, state: State): Call[] {
  const total = count(fields(info.total_token_usage).total_tokens);
  const { total: before, answeredAt, isRecorded, turn = '' } = state;
  if (total === 0 || total === before) return [];
  Object.assign(state, { total, answeredAt: undefined, isRecorded: false });
  // A fork that only points to its parent's lines may begin by repeating the parent's last count.
  if (isRecorded || isCopy(state) || (before === undefined && answeredAt === undefined)) return [];
  const id = `codex:${UUID_V7.test(turn) ? turn : state.origin}:${total}`;
  // The count may be written only once a command has been approved and has run.
  return [{ ...callOf(fields(info.last_token_usage), state), id, witness: 'nameless', at: answeredAt ?? at }];
}

/** A turn that is older than its thread is its parent's, and counts there. */
function isCopy({ turn = '', thread = '' }: State): boolean {
  return UUID_V7.test(turn) && UUID_V7.test(thread) && turn.slice(0, 13) < thread.slice(0, 13);
}

function callOf(usage: Fields, { model = '', session, folder }: State): Omit<Call, 'id' | 'witness' | 'at'> {
  const prompt = splitPrompt(
    count(usage.input_tokens),
    count(usage.cached_input_tokens),
    count(usage.cache_write_input_tokens),
  );
  return { provider: 'openai', model, session, folder, ...prompt, output: count(usage.output_tokens) };
}
