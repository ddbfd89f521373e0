import { describeCall, hunksOf } from '../../conversation/calls.ts';
import { type Fields, fields, string } from '../../conversation/json.ts';
import type { AgentReport, PendingCall } from '../../core.ts';
import { EVENTS, type HookedAgent } from '../events.ts';

const SESSION_ID = /^[\w.:-]{1,200}$/;
const MAX_PATH_LENGTH = 4096;

export interface HookEvent {
  readonly report: AgentReport;
  /** The agent's folder, and the message that begins a turn. */
  readonly cwd: string;
  readonly prompt: string;
}

/** Undefined for an event that says nothing of use. */
export function readPayload(agent: HookedAgent, json: unknown): HookEvent | undefined {
  const payload = fields(json);
  const states = new Map<string, AgentReport['state'] | null>(Object.entries(EVENTS[agent]));
  const state = states.get(string(payload.hook_event_name));
  const isOtherNotice = (payload.notification_type ?? 'ToolPermission') !== 'ToolPermission';
  // A subagent works in the background, but its questions are asked in the pane.
  const isSubagent = string(payload.agent_id) !== '';
  if (state === undefined || isOtherNotice || (isSubagent && state !== 'waiting')) return undefined;

  const path = string(payload.transcript_path);
  const session = {
    sessionId: SESSION_ID.exec(string(payload.session_id))?.[0],
    transcriptPath: path.startsWith('/') && path.length <= MAX_PATH_LENGTH ? path : undefined,
  };
  const report: AgentReport = {
    agent,
    ...(!isSubagent && session),
    state: state ?? undefined,
    summary: state === 'failed' ? `Error: ${string(payload.error) || 'unknown'}` : undefined,
    call: state === 'waiting' ? callOf(payload) : undefined,
  };
  return { report, cwd: string(payload.cwd), prompt: string(payload.prompt) };
}

function callOf(payload: Fields): PendingCall | undefined {
  const input = fields(payload.tool_input ?? payload.details);
  const name = string(payload.tool_name) || string(input.type);
  const diff = hunksOf(string(input.diff ?? input.fileDiff));
  if (diff) return { name, text: diff, notes: [string(input.filepath ?? input.filePath)] };
  const { text, notes } = describeCall(name, input);
  return text ? { name, text, notes } : undefined;
}
