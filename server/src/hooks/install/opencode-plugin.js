// Tells Beckon's relay what OpenCode is doing. `beckon hooks` writes and removes this file.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';

const SCRIPT = '{script}';
const SOCKET = '{socket}';
const MAX_QUEUED = 100;

export const Beckon = async () => {
  const subagents = new Set();
  let queue = Promise.resolve();
  let queued = 0;
  let lastStatus;

  const send = (report) =>
    new Promise((resolve) => {
      const hook = spawn('sh', [SCRIPT, 'opencode'], { stdio: ['pipe', 'ignore', 'ignore'] });
      hook.on('error', resolve).on('close', resolve);
      hook.stdin.on('error', () => {}).end(JSON.stringify(report));
    });

  // In order, and never waited for.
  const report = (hook_event_name, session_id, more) => {
    if (queued >= MAX_QUEUED || !existsSync(SOCKET)) return;
    queued++;
    queue = queue
      .then(() => send({ hook_event_name, session_id, ...more }))
      .catch(() => {})
      .then(() => queued--);
  };

  return {
    event: async ({ event: { type, properties = {} } }) => {
      const { info, sessionID, status, permission, metadata } = properties;
      if (type === 'session.created' && info?.parentID) subagents.add(info.id);
      if (type === 'session.deleted') subagents.delete(info?.id);
      const session = subagents.has(sessionID) ? undefined : sessionID;

      if (type === 'permission.asked' || type === 'question.asked') {
        report(type, session, { tool_name: permission, tool_input: metadata });
      } else if (/^(permission|question)\.(replied|rejected)$/.test(type)) {
        report('session.busy', session);
      } else if (type === 'session.status' && session && lastStatus !== session + status?.type) {
        lastStatus = session + status?.type;
        report(`session.${status?.type}`, session);
      }
    },
  };
};
