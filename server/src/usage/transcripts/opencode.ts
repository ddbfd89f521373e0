import { join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { databasesIn } from '../../conversation/agents/opencode.ts';
import { OpenCodeDatabase } from '../../conversation/agents/opencode-database.ts';
import { count, fields, parseFields, string } from '../../conversation/json.ts';
import { SETTLE_MS } from '../../conversation/transcript.ts';
import { type Call, promptOf } from '../call.ts';
import { DAY_MS } from '../days.ts';
import type { CallLog, Slice, UsageSource } from './source.ts';

/** SQLite is synchronous, so the relay does other work between two batches. */
const BATCH = 100;

const SESSIONS = `
  SELECT id, ifnull(parent_id, id) AS owner, directory, time_created, time_updated FROM session
  ORDER BY time_updated DESC LIMIT 10000`;
/** A user's message may hold whole diffs, and an answer holds no text at all. */
const MESSAGES = `
  SELECT id, time_created, time_updated, iif(time_updated > ?2 AND length(data) < 1000000, data, NULL) AS data
  FROM message WHERE session_id = ?1 AND (time_created, id) > (?3, ?4) ORDER BY time_created, id LIMIT ${BATCH}`;

interface Session {
  readonly id: string;
  /** For a subagent, the session that it works for. */
  readonly owner: string;
  readonly directory: string;
  readonly time_created: number;
  readonly time_updated: number;
}

interface Message {
  readonly id: string;
  readonly time_created: number;
  readonly time_updated: number;
  readonly data: string | null;
}

/** The root is the folder of its databases, or the one that `OPENCODE_DB` names. */
export const opencode: UsageSource = {
  rootOf: ({ env, home, cwd }) =>
    resolve(cwd, env.XDG_DATA_HOME || join(home, '.local/share'), 'opencode', env.OPENCODE_DB ?? ''),

  async logsIn(root) {
    return [root, ...(await databasesIn(root))].flatMap((path) =>
      (OpenCodeDatabase.query<Session>(path, SESSIONS) ?? []).map((session) => logOf(path, session)),
    );
  },
};

function logOf(path: string, session: Session): CallLog {
  const { id, time_created: createdAt, time_updated: modifiedAt } = session;
  // A session's time is that of its last prompt, and the turn may go on for hours.
  const version = Date.now() - modifiedAt > DAY_MS ? String(modifiedAt) : undefined;
  return {
    key: `${path} ${id}`,
    createdAt,
    modifiedAt,
    version,
    read: (cursor) => readSession(path, session, count(cursor)),
  };
}

/** Rows change in place, so the cursor is the time of the last change that was read. */
async function* readSession(path: string, session: Session, since: number): AsyncIterable<Slice> {
  const settled = Date.now() - SETTLE_MS;
  let newest = since;
  for (let last = { time_created: 0, id: '' }; ; await nextTurn()) {
    const rows = OpenCodeDatabase.query<Message>(
      path,
      MESSAGES,
      session.id,
      since,
      last.time_created,
      last.id,
    );
    if (!rows) throw new Error(`${path} is busy, or its messages have another form.`);
    newest = Math.max(newest, ...rows.map((row) => row.time_updated));
    const isEnd = rows.length < BATCH;
    const calls = rows.flatMap((row) => callsOf(row, session));
    yield { calls, cursor: isEnd ? Math.min(newest, settled) : since };
    if (isEnd) return;
    last = rows.at(-1) ?? last;
  }
}

function callsOf({ data, time_created }: Message, { owner, directory }: Session): Call[] {
  const message = parseFields(data);
  if (message.role !== 'assistant') return [];
  const tokens = fields(message.tokens);
  const { read, write } = fields(tokens.cache);
  const prompt = {
    input: count(tokens.input),
    cacheRead: count(read),
    cacheWrite: count(write),
    output: count(tokens.output),
  };
  // Whether `output` includes reasoning depends on the release and the provider. The total tells.
  const isIncluded = tokens.total === promptOf(prompt) + prompt.output;
  const output = count(tokens.output, isIncluded ? 0 : tokens.reasoning);
  return [
    {
      // A fork's copy has a new id, and keeps its time and its counts.
      id: `opencode:${time_created}:${promptOf(prompt)}:${output}`,
      witness: 'nameless',
      at: time_created,
      endedAt: count(fields(message.time).completed) || undefined,
      provider: string(message.providerID),
      model: string(message.modelID),
      session: owner,
      folder: directory,
      ...prompt,
      output,
    },
  ];
}
